-- One row per item in the stock table: its rows added up, and its terms and its supplier's, with defaults in place of empty cells.
{% import "macros/staging.sql" as macros %}
{% from "macros/ordering.sql" import every_day %}
{% macro promised(way) %}{{ way is not none and "service_level" in way.terms }}{% endmacro %}
{% macro perishes(way) %}{{ way is not none and "price" in way.terms and "holding" not in way.terms }}{% endmacro %}
{# A time that is not known is more likely that of the supplier's other items, or of any, than the default. #}
{% macro or_usual(time, default) -%}
    coalesce({{ time | sql }}, quantile_disc({{ time | sql }}, 0.5) over (partition by lower(named)), quantile_disc({{ time | sql }}, 0.5) over (), {{ default }})
{%- endmacro %}
with stocked as (
    select
        item,
        label,
{% for name in ("on_hand", "on_order") %}
        {{ macros.combine("sum", name | sql) }} as {{ name | sql }},
{% endfor %}
        -- Batches may have been bought at different prices. The other terms must agree.
        {{ macros.combine("mean", "unit_cost" | sql) }} as unit_cost,
        min(columns('^(counted_on|lead_time|review|pack_size|minimum|shelf_life|orderable|description)$')),
        min(supplier) as named
    from stock_rows
    group by item, label
),

unit_costs as (
    select
        facts.item,
{% if costs.unit_cost is string and inputs.costs %}
        min(terms.unit_cost) as unit_cost
    from raw_item_facts as facts
    left join raw_costs as terms on {{ macros.belongs(inputs.costs, "terms", "facts") }}
    group by facts.item
{% else %}
        {{ none if costs.unit_cost is string else costs.unit_cost }}::double as unit_cost
    from raw_item_facts as facts
{% endif %}
)

select
    item,
    given.label,
    on_hand,
    coalesce(on_order, 0) as on_order,
    counted_on,
    -- An item's own cell comes before its supplier's lead time, and that before a constant for all.
    {{ or_usual("coalesce(given.lead_time, suppliers.lead_time)" if "lead_time" in cells else "coalesce(suppliers.lead_time, given.lead_time)", 0) }} as lead_time,
    -- A supplier's days say when the next order is.
    coalesce(review, if(coalesce(suppliers.order_days, suppliers.delivery_days) is null, {{ or_usual("review", config.forecast.horizon) }}, 1)) as review,
    pack_size,
    coalesce(minimum, 0) as minimum,
    shelf_life,
    coalesce(given.unit_cost, unit_costs.unit_cost, {{ costs.default.unit_cost if costs.default else none }}) as unit_cost,
    coalesce(orderable, true) as orderable,
    description,
    coalesce(suppliers.label, min(named) over (partition by {{ macros.squeezed("named") }})) as supplier,
    coalesce(suppliers.order_days, {{ every_day }}) as order_days,
    coalesce(suppliers.delivery_days, {{ every_day }}) as delivery_days,
    coalesce(suppliers.minimum_value, 0) as minimum_value,
    coalesce(suppliers.order_cost, 0) as order_cost,
    if(costs.status = 'default', {{ promised(costs.default) }}, {{ promised(costs) }}) as promised,
    if(costs.status = 'default', {{ perishes(costs.default) }}, {{ perishes(costs) }}) as perishes,
    costs.status in ('own', 'default') as has_costs,
    {{ named }} and suppliers.label is null as unknown_supplier,
    coalesce(given.lead_time, suppliers.lead_time) is null and ({{ "lead_time" in cells }} or count(suppliers.lead_time) over () > 0)
    or {{ "review" in cells }} and coalesce(given.review, suppliers.order_days, suppliers.delivery_days) is null as untimed
from stocked as given
inner join unit_costs using (item)
inner join raw_item_costs as costs using (item)
left join (from suppliers qualify row_number() over (partition by folded order by label) = 1) as suppliers
    on {% if named %}{{ macros.squeezed("named") }} = suppliers.folded{% else %}true{% endif %}
