-- One row: what a sample of the items have in common, towards which each item's effects are shrunk.
with chosen as (
    select item, country, 0 as last_t, 0 as block
    from items
    where periods > 0 and country = (select mode(country order by country) from items where periods > 0)
    order by seed, item
    limit {{ [8_000_000 // (frequency.seasons * (12 + panel.known | length)), 400] | min }}
),

{% include "seasons/_blocks.sql" %}


found as materialized (
    select effect_priors(block) as result from blocks
)

select any_value(result.state) as state from found
