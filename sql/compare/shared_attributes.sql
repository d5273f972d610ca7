-- One row per attribute whose items move together, chosen as a run at the earliest cut would choose it.
with earlier_levels as (
    select * replace (t - earliest.cut as t)
    from item_levels
    inner join (select min(cut) as cut from item_splits) as earliest on item_levels.t <= earliest.cut
),

item_levels as (from earlier_levels)

from (
{% include "features/shared_attributes.sql" %}

)
