-- One row per item and future period that has a price: what a unit fetches and earns, and what one too few then costs.
{% import "macros/money.sql" as money %}
with priced as (
    select
        item,
        t,
{% if panel.price %}
        coalesce(
            if(series.{{ panel.price }} > 0, series.{{ panel.price }}, null)
            * (1 - coalesce(unplanned.{{ panel.price }}, 0) * (1 - paid_share))
            / (1 + coalesce(bargain_bias * (top_price / mean_price - 1), 0)),
            stated_price
        )
{% else %}
        stated_price
{% endif %}
        as price,
        unit_cost,
        least_under_cost
    from series
    inner join item_prices using (item)
{% if panel.price %}
    left join unplanned_periods as unplanned using (item, t)
    left join mixed_prices using (item, t)
{% endif %}
    where t > 0
)

select item, t, price, price - unit_cost as unit_margin, {{ money.period_under_cost("price", "unit_cost", "least_under_cost", "under_cost") }} as period_under_cost
from priced
inner join items using (item)
where price is not null
