-- One row per item: the costs that its models train on. An item with none is forecast as if both sides cost the same.
select
    item,
    coalesce(over_cost, 1) as over_cost,
    coalesce(under_cost, 1) as under_cost,
    concat_ws(' ', over_cost::double, under_cost::double) as fingerprint
from items
