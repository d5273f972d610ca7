{# Packs the items of a CTE `chosen` for a UDF: one row for each of its blocks and countries. #}
{% import "macros/plans.sql" as plans with context %}
{% set spilling = panel.known and spillovers | default(true) %}
periods as (
    select
        block,
        country,
        list({
            'key': [item, t],
            'demand': if(capped, null, demand),
            'plans': [
{% for known in panel.known %}
                coalesce({{ plans.regressor(known) }}, 'nan'),
{% endfor %}
{% if spilling %}
                coalesce(dip, 'nan'), coalesce(rivals, 'nan')
{% endif %}
            ]::double[]
        }) as rows
    from series
    inner join chosen using (item)
{% if spilling %}
    left join item_spillovers using (item, t)
{% endif %}
    where t > {{ -frequency.seasons }}
    group by all
),

-- An item's group in each grouping, with -1 for none: all items, its cluster, and two attributes.
described as (
    select block, country, list({'key': [item], 'groups': groups}) as items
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
    select {'country': country, 'rows': rows, 'items': items} as block
    from periods
    inner join described using (block, country)
),
