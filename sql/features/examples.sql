-- One row per example: its target and every feature. `now` is the item at the example's origin, t - step.
-- Demand is read at the origin or earlier; only the calendar and the plans are read at the target.
{% set feature = declarations() %}
{% set years_back %}{{ frequency.year }} * ((k.step + {{ frequency.year_smoothing + frequency.year - 1 }}) // {{ frequency.year }}){% endset %}
{% set weeks_back %}7 * ((k.step + 6) // 7){% endset %}
{# The rows that a look-up can reach. With no training there is one origin, and they are few. #}
{% macro around(table, what) -%}
    {% set reached = {
        "now": "t = 0", "target": "t > 0", "weekday": "t between -6 and 0", "now_year_ago": "t %% %d = 0" % frequency.year,
        "year_ago": "t between %d and %d" % (-frequency.year - frequency.year_smoothing, panel.horizon - frequency.year)
    } %}
    {% if training %}{{ table | sql }}{% else %}(from {{ table | sql }} where {{ reached[what] | sql }}){% endif %}
{%- endmacro %}
{% set scale %}{{ ("now.scale" if scaled else "1") | sql }}{% endset %}
select
    k.item,
    k.t,
    k.step,
    k.role,
    k.draw,
    k.capped,
    effect.factor * effect.price * now.shift as factor,
    effect.rest,
    ({{ scale }} * effect.factor * effect.price * now.shift)::double as scale,
    k.demand / ({{ scale }} * effect.factor * effect.price * now.shift) as target,
{% include "features/classes/calendar.sql" %}
{% include "features/classes/transactions.sql" %}
{% include "features/classes/behaviour.sql" %}
{% include "features/classes/plans.sql" %}
{% include "features/classes/groups.sql" %}
{% include "features/classes/custom.sql" %}
from example_keys as k
left join calendar on k.t = calendar.t
inner join {{ around("period_effects", "target") }} as effect on k.item = effect.item and k.t = effect.t
{% if holidays %}
inner join (select item, country from items) as places on k.item = places.item
inner join calendar_terms as terms on places.country = terms.country and k.t = terms.t
{% endif %}
inner join item_windows as now on k.item = now.item and k.t - k.step = now.t
{% if panel.known %}
left join {{ around("item_plans", "target") }} as plan on k.item = plan.item and k.t = plan.t
left join {{ around("item_plans", "now") }} as plan_now on k.item = plan_now.item and k.t - k.step = plan_now.t
{% endif %}
{% if frequency.daily %}
left join {{ around("item_seasons", "weekday") }} as weekday on k.item = weekday.item and k.t - {{ weeks_back }} = weekday.t
{% endif %}
{% if yearly %}
left join {{ around("item_years", "year_ago") }} as year_ago on k.item = year_ago.item and k.t - {{ years_back }} = year_ago.t
left join {{ around("item_years", "now_year_ago") }} as now_year_ago
    on k.item = now_year_ago.item and k.t - k.step - {{ years_back }} = now_year_ago.t
left join {{ around("item_years", "now") }} as season_now on k.item = season_now.item and k.t - k.step = season_now.t
{% endif %}
{% if custom %}
left join custom_values as custom_now on k.item = custom_now.item and k.t - k.step = custom_now.t
left join custom_values as custom_target on k.item = custom_target.item and k.t = custom_target.t
{% endif %}
{% for grouping in groupings %}
    {% set g = ("g" ~ loop.index0) | sql %}
left join (from memberships where grouping_id = {{ loop.index0 }}) as {{ g }} on k.item = {{ g }}.item
    {% set periods = {"now": "k.t - k.step"} %}
    {% set _ = periods.update(target="k.t") if panel.known %}
    {% set _ = periods.update(weekday="k.t - " ~ weeks_back) if frequency.daily %}
    {% set _ = periods.update(year_ago="k.t - " ~ years_back, now_year_ago="k.t - k.step - " ~ years_back) if yearly %}
    {% set grouping_id = loop.index0 %}
    {% for name, period in periods.items() %}
        {% set alias = (g ~ "_" ~ name) | sql %}
left join (from {{ around("group_windows", name) }} where grouping_id = {{ grouping_id }}) as {{ alias }}
    on {{ g }}.group_number = {{ alias }}.group_number and {{ period | sql }} = {{ alias }}.t
    {% endfor %}
{% endfor %}
where now.scale is not null and not calendar.closed and (k.role <> 'train' or not effect.off_season)
