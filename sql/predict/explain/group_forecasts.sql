-- One row per group and period: the sums of its items' expected demand and revenue, and the 80% band of each.
{% import "macros/sums.sql" as sums %}
{% set sample_size = 150 %}
with sizes as materialized (
    select grouping, group_name, item, seed, size, row_number() over (partition by grouping, group_name order by size desc, item) as place
    from (from group_members where grouping <> '')
    inner join items using (item)
    inner join (select item, {{ sums.exact("expected") }} as size from forecasts group by item) using (item)
),

-- In a large group, the largest items and a sample of the others stand for all.
sampled as (
    select *, sum(size::decimal(38, 9)) over others as all_size
    from sizes
    window others as (partition by grouping, group_name, place > {{ sample_size }})
    qualify row_number() over (others order by seed, item) <= {{ sample_size }}
),

weighted as (
    select grouping, group_name, item, seed, coalesce(all_size::double / nullif(sum(size::decimal(38, 9)) over others, 0)::double, 0) as weight
    from sampled
    window others as (partition by grouping, group_name, place > {{ sample_size }})
),

groups as (
    select grouping, group_name, list({'key': [item, step], 'seed': seed, 'weight': weight, 'price': coalesce(price, 0), 'quantiles': quantiles}) as periods
    from weighted
    inner join forecasts using (item)
    group by grouping, group_name
),

banded as materialized (
    select grouping, group_name, band_group({'correlation': coalesce(correlation, {{ usual }}), 'periods': periods}) as result
    from groups
    left join group_correlations using (grouping)
),

means as (
    select grouping, group_name, step, date, count(*) as items,
{% for name in ("expected", "revenue", "margin") %}
        {{ sums.exact(name) }} as {{ name | sql }},
{% endfor %}
        {{ sums.exact("if(price is null, null, expected)") }} as priced_units
    from group_members
    inner join forecasts using (item)
    group by all
)

select
    grouping, group_name, date, step, items, expected, expected * low as low, expected * high as high,
    revenue / nullif(priced_units, 0) as price, revenue, revenue * revenue_low as revenue_low, revenue * revenue_high as revenue_high, margin
from means
inner join (select grouping, group_name, unnest(result.bands, recursive := true) from banded) using (grouping, group_name, step)
