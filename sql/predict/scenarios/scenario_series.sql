-- The rows of `series` for the items that a scenario changes and their rivals, with its values in the future periods that it names.
{% set condition = "custom_%d" % scenario.changed | length %}
with values_set as materialized (
    from (
{% include "features/custom/custom_values.sql" %}

    )
    where t > 0 and {{ condition | sql }} <> 0
)

select series.* replace (
{% for field in scenario.changed %}
    coalesce(custom_{{ loop.index0 }}, {{ field }}) as {{ field }}{% if not loop.last %},{% endif %}

{% endfor %}
),
{% if scenario.shifts_price %}
    {% set price = scenario.changed.index(panel.price) %}
    coalesce(ln(if(custom_{{ price }} > 0 and series.{{ panel.price }} > 0, custom_{{ price }} / series.{{ panel.price }}, 1)), 0) as price_shift
{% endif %}
from series
left join values_set using (item, t)
where item in (select item from values_set)
{% if settings.learns %}
    or item in (select item from rival_groups where rival_group in (select rival_group from rival_groups semi join values_set using (item)))
{% endif %}
order by item, t
