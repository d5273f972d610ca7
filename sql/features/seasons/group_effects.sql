-- One row per group of items: the logarithms of its weekday, day and season factors in every period.
-- Group 0 is all items. The others' effects are departures from its own, so every block of 256 groups gets it too.
with blocks as (
    select block, list({'key': [group_number, t], 'demand': demand}) as rows
    from (
        select *, dense_rank() over (order by group_number) // 256 as block from group_series where group_number > 0
        union all
        select * from group_series, (select range as block from range(1 + (select count(distinct group_number) from group_series) // 256))
        where group_number = 0
    )
    group by block
),

found as materialized (
    select group_effects({'country': (select mode(country order by country) from items), 'rows': rows}) as result from blocks
)

select distinct unnest(result.effects, recursive := true) from found
