-- One row per member: its weight in the blend. A member that could not be trained has none.
-- The weights are relative, and the same for all data: on public sales, learning them for each data set did no better.
with members (model, weight) as (
    values
{% if settings.pools %}
    ('network', 0.24),  -- quantile networks, trained on all items
    ('lightgbm', 0.19),  -- boosted trees, trained on all items
    ('structural', 0.31),  -- a local level and trend, from the item's own history
    ('recent', 0.07),  -- the quantiles of its latest periods
    {% if settings.fits_items %}
    ('own_model', 0.18),  -- trained on the item's own features and costs
    {% endif %}
    {% if settings.pretrained %}
    ('pretrained', 0.35),  -- Chronos
    {% endif %}
{% else %}
    -- The networks only lend the item's own model its start, and its distribution's shape.
    ('network', 0),
    ('own_model', 1),
{% endif %}
),

trained as (
    select *, if(model in (select member from member_models group by member having count(state) = 0), 0, weight) as usable from members
)

select
    model,
    (weight / sum(weight) over ())::double as default_weight,
    (usable / sum(usable) over ())::double as weight,
    null::double as validation_cost  -- Only stored runs of earlier versions have one.
from trained
