{# The items of the table `chosen`, in the blocks that it gives them, each with one country. #}
periods as (
    select
        block,
        country,
        last_t,
        list({
            'key': [item, t],
            'demand': if(capped or t > last_t, null, demand),
            'plans': [{% for known in panel.known %}coalesce({{ known }}, 'nan'), {% endfor %}]::double[]
        }) as rows
    from series
    inner join chosen using (item)
    where t >= (select min(t) from season_terms) - {{ since }}
    group by all
),

described as (
    select block, country, last_t, list({'key': [item], 'groups': groups}) as items
    from chosen
    inner join (
        select item, list(coalesce(group_number, -1) order by grouping_id) as groups
        from (select item, range as grouping_id from chosen, range(4))
        left join memberships using (item, grouping_id)
        group by item
    ) using (item)
    group by all
),

blocks as (
    select {'country': country, 'last': last_t, 'rows': rows, 'items': items} as block
    from periods
    inner join described using (block, country, last_t)
),
