-- One row per policy that is being tried: its costs, service and stock over all items and periods.
{% import "macros/sums.sql" as sums %}
with totals as (
    select
        policy,
        count(distinct item) as items,
        count(distinct period) as periods,
{% for column in ("cost", "overstock_cost", "shortage_cost", "order_cost", "waste") %}
        {{ sums.exact("priced_periods." ~ column) }} as {{ column | sql }},
{% endfor %}
        1 - {{ sums.exact("short") }} / greatest({{ sums.exact("demand") }}, 1e-9) as fill_rate,
        {{ sums.exact("stock") }} / periods as mean_stock
    from priced_periods
    group by policy
)

select totals.*, name, setting, upstream_setting from totals inner join policies using (policy)
