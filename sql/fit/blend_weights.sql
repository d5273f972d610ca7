-- One row per member: its weight in the blend. A member that could not be trained has none.
-- The weights are the same for all data: on public sales, learning them for each data set did no better.
with limits as (
    -- What is fitted to a small catalogue has learnt little. With so many examples, it has half of its weight.
    select 1000 as half_examples
),

members (model, weight, is_fitted) as (
    values
{% if settings.blends %}
    ('prior', 0.5, false),  -- trained beforehand, on simulated demand
    {% if settings.trains %}
    -- The networks are trained on all items, and each item's own model corrects them. Half of a correction does best.
    ('network', {{ 0.25 if settings.fits_items else 0.5 }}, true),
    {% endif %}
    {% if settings.fits_items %}
    ('own_model', 0.25, true),
    {% endif %}
    {% if settings.pretrained %}
    ('pretrained', 0.35, false),  -- Chronos
    {% endif %}
{% else %}
    -- The networks only lend the item's own model its start, and its distribution's shape.
    ('network', 0, true),
    ('prior', 0, false),  -- It steps in only where blend.sql finds the item's own model out of its depth.
    ('own_model', 1, false),
{% endif %}
),

trained as (
{% if settings.trains %}
    select coalesce(max(size) filter (state is not null), 0) as examples from member_models
{% else %}
    select 0 as examples
{% endif %}
),

usable as (
    select *, weight * if(is_fitted, examples / (examples + half_examples), 1) as usable from members, trained, limits
)

select
    model,
    (weight / sum(weight) over ())::double as default_weight,
    (usable / sum(usable) over ())::double as weight,
    null::double as validation_cost  -- Only stored runs of earlier versions have one.
from usable
