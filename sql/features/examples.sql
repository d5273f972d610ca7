-- One row per row of example_keys: its target and every feature.
-- An example forecasts period t from an origin of its own, t - step. It reads demand up to there, where the item is
-- `now`, and only the calendar, the effects and the plans at t. Features of demand are multiples of the scale `now`.
-- The effects are estimated once, from all that is known at t = 0. So a past example's effects have seen later demand,
-- and a forecast's have not. To keep the two alike, a period's calendar effects leave out its own demand.
{% set feature = features.collector() %}
{% set scale = ("now.scale" if features.scaled else "1") | sql %}
{# A lookup reads only the periods that the examples can reach. `first_origin` is the earliest of their origins. #}
{% set earliest = {
    "t": first_origin + 1,
    "origin": first_origin,
    "weekday_t": first_origin - 6,
    "year_ago_t": first_origin - frequency.year - frequency.year_smoothing,
    "origin_year_ago_t": first_origin - frequency.year - frequency.year_smoothing - timeline.horizon,
} %}
{% macro lookup(table, alias, period) -%}
    left join (from {{ table | sql }} where t >= {{ earliest[period] }}) as {{ alias | sql }}
    on k.item = {{ alias | sql }}.item and k.{{ period | sql }} = {{ alias | sql }}.t
{%- endmacro %}
{% macro group_lookup(grouping, alias, period) -%}
    {% set g = ("g%d_%s" % (grouping, alias)) | sql %}
    left join (from group_windows where grouping_id = {{ grouping }} and t >= {{ earliest[period] }}) as {{ g }}
    on g{{ grouping }}.group_number = {{ g }}.group_number and k.{{ period | sql }} = {{ g }}.t
{%- endmacro %}
with keys as (
    select
        *,
        t - step as origin,
        -- The latest periods like the target that were known at the origin: on its weekday, and at its time of year.
        t - 7 * ceil(step / 7)::integer as weekday_t,
        t - {{ frequency.year }} * ceil((step + {{ frequency.year_smoothing }}) / {{ frequency.year }})::integer as year_ago_t,
        year_ago_t - step as origin_year_ago_t
    from example_keys
)

select
    k.item,
    k.t,
    k.step,
    k.split,
    k.draw,
    k.capped,
    -- What was divided out of demand, and must be multiplied back into a forecast.
    effect.calendar_factor * effect.market_factor as factor,
    effect.other_factor,
    ({{ scale }} * factor)::double as target_scale,
    k.demand / target_scale as target,
{% include "features/classes/calendar.sql" %}
{% include "features/classes/transactions.sql" %}
{% include "features/classes/behaviour.sql" %}
{% include "features/classes/plans.sql" %}
{% include "features/classes/groups.sql" %}
{% include "features/classes/custom.sql" %}
from keys as k
inner join item_windows as now on k.item = now.item and k.origin = now.t
left join calendar on k.t = calendar.t
{{ lookup("period_effects", "effect", "t") }}
{% if features.holidays %}
inner join (select item, country from items) as places on k.item = places.item
inner join calendar_terms as terms on places.country = terms.country and k.t = terms.t
{% endif %}
{% if panel.known %}
{{ lookup("item_plans", "plan", "t") }}
{% endif %}
{% if frequency.daily %}
{{ lookup("item_weekdays", "weekday", "weekday_t") }}
{% endif %}
{% if features.yearly %}
{{ lookup("item_years", "year_ago", "year_ago_t") }}
{{ lookup("item_years", "now_year_ago", "origin_year_ago_t") }}
{{ lookup("item_years", "this_year", "origin") }}
{% endif %}
{% if panel.custom %}
{{ lookup("custom_values", "custom_now", "origin") }}
{{ lookup("custom_values", "custom_target", "t") }}
{% endif %}
{% for grouping in range(features.groupings | length) %}
left join (from memberships where grouping_id = {{ grouping }}) as g{{ grouping }} on k.item = g{{ grouping }}.item
{{ group_lookup(grouping, "now", "origin") }}
    {% if panel.known %}
{{ group_lookup(grouping, "target", "t") }}
    {% endif %}
    {% if frequency.daily %}
{{ group_lookup(grouping, "weekday", "weekday_t") }}
    {% endif %}
    {% if features.yearly %}
{{ group_lookup(grouping, "year_ago", "year_ago_t") }}
{{ group_lookup(grouping, "now_year_ago", "origin_year_ago_t") }}
    {% endif %}
{% endfor %}
-- An item has no scale before its first sale.
where now.scale is not null
