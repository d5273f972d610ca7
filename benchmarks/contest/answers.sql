-- One row per scored item and period at this origin, with one contender's quantity.
select
    $name as name,
    actual,
    over_cost,
    under_cost,
    not coalesce(isfinite(quantity), false) as by_rule,
    if(by_rule, rule_quantity, greatest(quantity, 0)) as asked,
    item
from due
left join answered using (item, date)
