-- One row per item and future period: the quantity with the least expected cost, beside the baseline's.
{% import "macros/distribution.sql" as distribution %}
{% macro band(quantiles) %}
    {% for name, level in [("low", 0.1), ("high", 0.9)] %}
        {% set value %}{{ quantiles | sql }}[{{ levels.index(level) + 1 }}]{% endset %}
    if(whole, floor({{ value }} + 0.5), {{ value }}) as {{ name | sql }},
    {% endfor %}
{% endmacro %}
with baselines as (
    select
        item,
        {{ distribution.best_quantity("quantiles", "whole", "over_cost", "under_cost", settings.scoring, settings) }} as quantity,
        {{ distribution.mean("quantiles") }} as expected,
        {{ band("quantiles") }}
    from recent_quantiles
    inner join items using (item)
),

-- The rule is told of a period's margin too.
repriced_baselines as (
    select item, t, {{ distribution.best_quantity("quantiles", "whole", "over_cost", "period_under_cost", settings.scoring, settings) }} as quantity
    from (from prices where period_under_cost is not null and t <= {{ panel.horizon }})
    inner join recent_quantiles using (item)
    inner join items using (item)
),

decided as materialized (
    select
        item,
        t,
        quantiles,
        whole,
        over_cost,
        coalesce(period_under_cost, under_cost) as shortage_price,
        price,
        unit_margin,
        period_under_cost,
        (t < first_t or t > last_t) is true as off_sale,
        {{ distribution.best_quantity("quantiles", "whole", "over_cost", "shortage_price", settings.loss, settings) }} as quantity
    from distributions
    inner join items using (item)
    left join prices using (item, t)
    -- Orders may need the models to look further ahead than the user asked to see.
    where t <= {{ panel.horizon }}
),

overridden as (
{% if config.overrides %}
    select
        item,
        t,
        override,
        {{ distribution.mean("quantiles") }} as expected,
        {{ distribution.best_quantity("quantiles", "whole", "over_cost", "coalesce(period_under_cost, under_cost)", settings.loss, settings) }} as quantity
    from override_changes
    inner join unaltered_distributions using (item, t)
    inner join items using (item)
    left join prices using (item, t)
{% else %}
    select 0 as item, 0 as t, '' as override, 0 as expected, 0 as quantity limit 0
{% endif %}
)

select
    item,
    date,
    t as step,
    decided.quantity,
    {{ distribution.mean("quantiles") }} as expected,
{{ band("quantiles") }}
    coalesce(overridden.expected, {{ distribution.mean("quantiles") }}) as model_expected,
    overridden.quantity as model_quantity,
    overridden.override,
    {{ distribution.expected_cost("quantiles", "whole", "decided.quantity", "over_cost", "shortage_price", settings.scoring, settings) }}
        as expected_cost,
    -- The rule has nothing to say of an item with no history, so it is neither credited nor blamed for it.
    case
        when decided.quantity is null then null
        when source = 'similar_items' then decided.quantity
        when closed or off_sale then 0
        else coalesce(repriced_baselines.quantity, baselines.quantity)
    end as baseline_quantity,
{% for name in ("expected", "low", "high") %}
    if(closed or off_sale, 0, baselines.{{ name | sql }}) as baseline_{{ name | sql }},
{% endfor %}
    if(source = 'model', {{ settings.method | text }}, source) as method,
    price,
    price * {{ distribution.mean("quantiles") }} as revenue,
    unit_margin * {{ distribution.mean("quantiles") }} as margin,
    period_under_cost,
    quantiles
from decided
inner join calendar using (t)
inner join item_sources using (item)
left join baselines using (item)
left join repriced_baselines using (item, t)
left join overridden using (item, t)
