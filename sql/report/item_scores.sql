-- One row per kind (backtest or live) and item: what its forecasts cost beside the baseline's, and its service level.
{% import "store/views/_rows.sql" as rows with context %}
with sums as (
    select
        kind,
        item,
        count(*) as periods,
        min(date) as first_date,
        max(date) as last_date,
        sum(cost::decimal(38, 6))::double as cost,
        sum(overstock_saving::decimal(38, 6))::double as overstock_saving,
        sum(shortage_saving::decimal(38, 6))::double as shortage_saving,
        count(*) filter (quantity >= actual) as covered,
        bool_and(method = 'recent_quantile') as is_baseline
    from {{ rows.derived("savings") }}
    where saving is not null
    group by kind, item
),

aims as (
    select kind, item, arg_max(intended, run_id) as intended
    from {{ rows.derived("service_levels") }}
    group by kind, item
)

select sums.*, overstock_saving + shortage_saving as saving, intended
from sums
left join aims using (kind, item)
