-- One row per item and future period that any member can forecast: the weighted mean of their quantiles, level by level.
-- This is known as Vincentisation. A member with no forecast for a row is left out, and the others share its weight.
with limits as (
    -- A smooth model never gives exactly zero, though demand often is. So a quantile under this share of the scale is 0.
    select 0.02 as least_share
),

weighted as (
    select
        member_distributions.*,
{% for name in members %}
        {{ name | sql }}_trust * (select weight from blend_weights where model = {{ name | text }}) as {{ name | sql }}_weight,
{% endfor %}
    from member_distributions
),

totalled as (
    select *, {{ members | join("_weight + ") | sql }}_weight as total_weight from weighted
)

select
    item,
    t,
{% for name in members %}
    {{ name | sql }}_weight / total_weight as share_{{ name | sql }},
{% endfor %}
    list_transform([
{% for level in range(1, 1 + levels | length) %}
        {% for name in members %}{{ name | sql }}_weight * {{ name | sql }}[{{ level }}]{% if not loop.last %} + {% endif %}{% endfor %},
{% endfor %}
    ], lambda total: if(total / total_weight < least_share * scale, 0, total / total_weight)) as quantiles
from totalled
cross join limits
where total_weight > 0
