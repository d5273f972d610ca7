-- One row: whether the slot that ends today has sold what a whole one usually does, in units and in rows.
-- `slot_days` gives the days of that slot and the ones before it.
{# Spreads are standard deviations as a share of the usual. However steady sales have been, they may vary this much. #}
{% set least_spread, reach = 0.04, 3 %}
{# However much they vary, a slot must reach this share, and more than the morning of a very good day would. #}
{% set least_share, morning_share = 0.8, 0.5 %}
{% set least_slots = 3 %}
with totals as (
    select back, sum(units)::double as units, sum(sales)::double as sales
    from sales_dates
    inner join slot_days on date between first_day and last_day
    where sales > 0
    group by back
),

shares as (
    select
        back,
        measure,
        amount / median(amount) filter (back > 0) over alike as share,
        count_if(back > 0) over alike as slots
    from totals unpivot (amount for measure in (units, sales))
    window alike as (partition by measure, back % {{ stride }})
),

measures as (
    select
        max(share) filter (back = 0 and slots >= {{ least_slots }}) as share_today,
        -- The standard deviation of a normal distribution, from its median absolute deviation.
        {{ reach }} * greatest(1.4826 * mad(share) filter (back > 0), {{ least_spread }}) as margin
    from shares
    group by measure
)

-- Far more than usual is no proof either: it may be the morning of a promotion.
select bool_and(
    (share_today between greatest({{ least_share }}, 1 - margin, {{ morning_share }} * (1 + margin)) and 1 + margin) is true
) is true
from measures
