-- One row per cutoff, item and period that both the method and the user's own rule provide for: what theirs cost.
{% import "macros/cost.sql" as cost %}
select
    cutoff,
    item,
    date,
    step,
    actual,
    theirs.quantity,
    {{ cost.overstock("theirs.quantity", "actual", "over_cost", settings.scoring, settings) }} as overstock_cost,
    {{ cost.shortage("theirs.quantity", "actual", "shortage_price", settings.scoring, settings) }} as shortage_cost,
    overstock_cost + shortage_cost as cost
from incumbent_quantities as theirs
inner join (
    select cutoff, item, date, step, actual, shortage_price from costs where method = {{ settings.method | text }}
) using (cutoff, item, date)
inner join items using (item)
