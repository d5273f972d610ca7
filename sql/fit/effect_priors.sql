-- One row: what a sample of the items have in common, towards which each item's effects are shrunk.
{% include "fit/_effect_sample.sql" %}

{% include "features/seasons/_blocks.sql" %}


found as materialized (
    select effect_priors(block) as result from blocks
)

select any_value(result.state) as state from found
