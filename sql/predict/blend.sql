-- One row per item and future period that any member can forecast: the weighted mean of their quantiles, level by level.
-- This is known as Vincentisation. A member with no forecast for a row is left out, and the others share its weight.
{% import "macros/distribution.sql" as distribution %}
{% macro width(name) %}({{ name | sql }}[{{ levels.index(0.9) + 1 }}] - {{ name | sql }}[{{ levels.index(0.1) + 1 }}]){% endmacro %}
{% macro weight(name) %}(select weight from blend_weights where model = {{ name | text }}){% endmacro %}
with limits as (
    select
        -- A smooth model never gives exactly zero, though demand often is. So a quantile under this share of the scale is 0.
        0.02 as least_share,
        -- The fitted members keep half of their weight at this `surprise`, and a seventeenth at twice it.
        0.4 as half_surprise,
        -- The prior is the weaker on a date that multiplies demand by this much. There they gain up to half of its weight.
        2.5 as sharp_peak
),

offered as (
    select
        *,
{% for name in members %}
    {% if name == "network" and settings.blends and settings.fits_items %}
        -- The networks also stand in for an item's own model.
        network_trust * ({{ weight(name) }} + (1 - own_model_trust) * {{ weight("own_model") }}) as network_offer,
    {% else %}
        {{ name | sql }}_trust * {{ weight(name) }} as {{ name | sql }}_offer,
    {% endif %}
{% endfor %}
    from member_distributions
),

-- The fitted members know only this catalogue's past, which has had few closures, rushes or jumps. The prior has seen many.
-- If it expects something unlike both the last periods and their forecast, it has seen one, and they give way.
-- `surprise` is the geometric mean of those two gaps, in widths of the prior's 80% band. That counts as at least a third
-- of their own, or else an item that is silent for now would lose their upper tail over a trifle.
{% set fitted = members | select("in", ("network", "own_model")) | map("sql") | list %}
judged as (
    select
        offered.*,
        0{% for name in fitted %} + {{ name }}_offer{% endfor %} as fitted_offer,
        (0{% for name in fitted %} + {{ name }}_offer * {{ distribution.mean(name) }}{% endfor %}) / nullif(fitted_offer, 0) as fitted_mean,
        (0{% for name in fitted %} + {{ name }}_offer * {{ width(name) }}{% endfor %}) / nullif(fitted_offer, 0) as fitted_width,
        {{ distribution.mean("recent_quantiles.adjusted") }} * factor * other_factor as recent_mean,
        {{ distribution.mean("prior") }} as prior_mean,
        sqrt(abs((prior_mean - fitted_mean) * (prior_mean - recent_mean)))
        / (greatest({{ width("prior") }}, fitted_width / 3) + scale / 10) as surprise,
        case
            when prior_trust = 0 or not isfinite(coalesce(surprise, 'nan')) then 1
            when day_factor >= sharp_peak then 1 + least(prior_offer / fitted_offer, 1) / 2
            else 1 / (1 + pow(surprise / half_surprise, 4))
        end as kept
    from offered
    inner join (select item, t, factor, other_factor from examples) using (item, t)
    inner join (select item, t, day_factor from period_effects where t > 0) using (item, t)
    inner join recent_quantiles using (item)
    cross join limits
),

weighted as (
    select
        *,
{% for name in members %}
        {{ name | sql }}_offer{% if name in fitted %} * kept{% elif name == "prior" %} + (1 - kept) * fitted_offer{% endif %} as {{ name | sql }}_weight,
{% endfor %}
    from judged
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
