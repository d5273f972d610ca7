-- One row per block of items: their effects. Those of an item with a running state rest on the periods that it sums up.
with chosen as (
    select
        item,
        country,
        {{ ("if(item in (select item from item_digests), %d, 0)" % -since if resuming else "0") | sql }} as last_t,
        item // {{ [1024 // (8 + panel.known | length), 1] | max }} as block
    from items
    where periods > 0 or lent
),

{% include "seasons/_blocks.sql" %}


found as materialized (
    select item_effects(block) as result from blocks
)

select unnest(result) from found
