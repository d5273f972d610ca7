-- One row per item in the stock table, but for kits: its rows added up, and its terms and its supplier's or route's, with
-- defaults in place of empty cells. One with a `source` gets transfers from that item. `shipper` names whoever sends it.
{% import "macros/staging.sql" as macros %}
{% import "macros/units.sql" as units %}
{% from "macros/ordering.sql" import every_day %}
{% macro promised(way) %}{{ way is not none and "service_level" in way.terms }}{% endmacro %}
{% macro perishes(way) %}{{ way is not none and "price" in way.terms and "holding" not in way.terms }}{% endmacro %}
{# A time that is not known is more likely that of the supplier's other items, or of any, than the default. #}
{% macro or_usual(time, default) -%}
    coalesce({{ time | sql }}, quantile_disc({{ time | sql }}, 0.5) over (partition by shipper), quantile_disc({{ time | sql }}, 0.5) over (), {{ default }})
{%- endmacro %}
{# A route's term comes first. Then an item's own cell comes before its supplier's term, and that before a constant for all. #}
{% macro stated(term) -%}
    coalesce({% for table in (("routes", "given", "suppliers") if term in cells else ("routes", "suppliers", "given")) %}{{ table | sql }}.{{ term | sql }}, {% endfor %}null)
{%- endmacro %}
{% set days %}coalesce(routes.order_days, routes.delivery_days, suppliers.order_days, suppliers.delivery_days){% endset %}
with stocked as (
    select
        item,
        label,
{% for name in ("on_hand", "on_order") %}
        {{ macros.combine("sum", name | sql) }} as {{ name | sql }},
{% endfor %}
        -- Batches may have been bought at different prices. The other terms must agree.
        {{ macros.combine("mean", "unit_cost" | sql) }} as unit_cost,
        min(columns('^(counted_on|lead_time|lead_time_spread|review|pack_size|minimum|shelf_life|orderable|description)$')),
        min(supplier) as vendor
    from stock_rows
    anti join (from item_links where is_kit) using (item)
    group by item, label
),

given as (
    select
        stocked.*, source, supplied_by, place, place_name,
        if(source is null, vendor, null) as named,
        coalesce({{ macros.name_of("coalesce(supplied_by, vendor)") }}, '') as shipper
    from stocked
    left join item_links using (item)
),

-- Where no lead time is stated, it is the one that was usually promised, or taken.
observed as (
    select
        item,
        if(item is null, coalesce(name, ''), null) as name,
        ({{ units.in_periods("lead_time", "median(coalesce(due, received) - ordered)" | sql, {"lead_time": 1 / frequency.mean_days}) }})::double as periods
    from (from receipts union all select * replace (null as item) from receipts where item is not null and name is not null)
    where coalesce(due, received) - ordered between 0 and 366
    group by all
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
    {{ or_usual("coalesce(" ~ stated("lead_time") ~ ", of_item.periods, of_shipper.periods)", 0) }} as lead_time,
    coalesce({{ stated("lead_time_spread") }}, 0) as lead_time_spread,
    -- A supplier's days say when the next order is.
    coalesce(routes.review, given.review, if({{ days }} is null, {{ or_usual("given.review", config.forecast.horizon) }}, 1)) as review,
    pack_size,
    coalesce(minimum, 0) as minimum,
    shelf_life,
    coalesce(given.unit_cost, unit_costs.unit_cost, {{ costs.default.unit_cost if costs.default else none }}) as unit_cost,
    coalesce(orderable, true) as orderable,
    description,
    source,
    supplied_by,
    shipper,
    coalesce('Transfer from ' || supplied_by || ' to ' || place, suppliers.label, min(named) over (partition by {{ macros.squeezed("named") }})) as supplier,
    coalesce(routes.order_days, suppliers.order_days, {{ every_day }}) as order_days,
    coalesce(routes.delivery_days, suppliers.delivery_days, {{ every_day }}) as delivery_days,
    coalesce(suppliers.minimum_value, 0) as minimum_value,
    coalesce(suppliers.order_cost, 0) as order_cost,
    if(costs.status = 'default', {{ promised(costs.default) }}, {{ promised(costs) }}) as promised,
    if(costs.status = 'default', {{ perishes(costs.default) }}, {{ perishes(costs) }}) as perishes,
    costs.status in ('own', 'default') as has_costs,
    {{ named }} and suppliers.label is null and source is null as unknown_supplier,
    coalesce({{ stated("lead_time") }}, of_item.periods, of_shipper.periods) is null and ({{ "lead_time" in cells }} or count(suppliers.lead_time) over () > 0)
    or {{ "review" in cells }} and coalesce(routes.review, given.review, {{ days }}) is null as untimed
from given
inner join unit_costs using (item)
inner join raw_item_costs as costs using (item)
left join (from suppliers qualify row_number() over (partition by folded order by label) = 1) as suppliers
    on {% if named %}{{ macros.squeezed("named") }} = suppliers.folded{% else %}source is null{% endif %}

left join {% if inputs.links.place %}routes{% else %}(select *, 1.0::double as review from suppliers limit 0){% endif %} as routes
    on place_name = {{ macros.name_of("routes.label") }}
left join (from observed where item is not null) as of_item using (item)
left join (select name, periods from observed where item is null) as of_shipper on shipper = of_shipper.name
