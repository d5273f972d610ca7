-- One row per group, with its periods. If not all fit, each grouping keeps its largest.
{% import "store/views/_rows.sql" as rows with context %}
select
    grouping,
    group_name as name,
    max(items) as items,
    round(sum(expected order by date), 1) as demand,
    count(*) over (partition by grouping) as groups,
    list({'date': date, 'expected': round(expected, 1), 'low': round(low, 1), 'high': round(high, 1)} order by date)
        as future
from {{ rows.stored("group_forecasts") }}
group by grouping, group_name
qualify row_number() over (partition by grouping order by demand desc, name) <= {{ most }}
order by grouping <> 'total', grouping, demand desc, name
