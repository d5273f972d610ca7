-- One row per item: the price and the unit cost that the costs state, and how they go with the selling price.
{% import "macros/sums.sql" as sums %}
{% import "macros/windows.sql" as w %}
with limits as (
    select
        -- Two prices that are this many times apart are in different units, such as cents, or cases.
        2 as most_apart,
        -- What is sold at cost or below is there to bring customers. So running out still costs this share of the usual margin.
        0.25 as least_margin
),

{% if panel.price %}
-- The shelf price is a high quantile of the prices, since most of them may be promotions.
shelves as (
    select item, quantile_disc({{ panel.price }}, 0.9) as shelf_price
    from series
    where t > {{ -frequency.long }} and {{ panel.price }} > 0
    group by item
),

-- Where nobody has planned yet, the item's usual promotions are forecast. `paid_share` of the shelf price is what they leave.
discounts as (
    select item, least({{ sums.exact("sold * paid") }} / nullif({{ sums.exact("sold * shelf_price") }}, 0), 1) as paid_share
    from (
        select item, sold, paid, quantile_disc(coalesce(top_price, paid), 0.9) over {{ w.centred(frequency.long // 2) }} as shelf_price
        from item_sales
        left join mixed_prices using (item, t)
        semi join (from unplanned_periods where {{ panel.price }} > 0) using (item)
        where t > -{{ [frequency.year, frequency.long] | max }} and paid > 0 and sold is not null
        window history as (partition by item order by t)
    )
    group by item
),

-- More sells on a period's cheaper days. So their mean price is above what a unit fetches, by `bargain_bias` times its gap to the top price.
bargains as (
    select item, greatest({{ sums.exact("sold * (mean_price - paid)") }} / nullif({{ sums.exact("sold * paid * (top_price / mean_price - 1)") }}, 0), 0) as bargain_bias
    from item_sales
    inner join mixed_prices using (item, t)
    where t > -{{ [frequency.year, frequency.long] | max }} and paid > 0
    group by item
),

{% endif %}
stated as (
    select
        item, under_cost, stated_price, stated_unit_cost,
        {{ "shelf_price" | sql if panel.price else none }} / stated_price not between 1 / most_apart and most_apart as is_at_odds,
        {{ "paid_share" | sql if panel.price else none }} as paid_share,
        {{ "bargain_bias" | sql if panel.price else none }}::double as bargain_bias,
        least_margin * under_cost as least_under_cost
    from items
    inner join (select item, stated_price, stated_unit_cost from raw_item_costs) using (item)
{% if panel.price %}
    left join shelves using (item)
    left join discounts using (item)
    left join bargains using (item)
{% endif %}
    cross join limits
)

select
    item,
    stated_price,
    if(is_at_odds, null, coalesce(stated_unit_cost, {{ "stock.unit_cost" | sql if ordering else none }})) as unit_cost,
    if(not is_at_odds and stated_unit_cost is not null, least_under_cost, null) as least_under_cost,
    coalesce(paid_share, 1)::double as paid_share,
    bargain_bias,
    is_at_odds is true as is_at_odds
from stated
{% if ordering %}
left join stock using (item)
{% endif %}
