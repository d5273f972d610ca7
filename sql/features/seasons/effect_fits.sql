-- One row per block of items: their effects, which csrl_duck/seasons estimates from each item's history and its groups'.
with chosen as (
    -- A block's arrays should fit in a core's cache, and each plan adds one.
    select item, country, item // {{ [1024 // (8 + panel.known | length), 1] | max }} as block
    from items
    where periods > 0 or lent
),

{% include "features/seasons/_blocks.sql" %}


found as materialized (
    select item_effects(block) as result from blocks
)

select unnest(result) from found
