-- One row per item in the stock table, but for kits: its rows added up, and its terms and its supplier's or route's, with
-- defaults in place of empty cells. One with a `source` gets transfers from that item. `shipper` names whoever sends it.
{% import "macros/staging.sql" as macros %}
{% import "macros/units.sql" as units %}
{% from "macros/ordering.sql" import every_day, receipt_memory %}
{% macro has_level(way) %}{{ way is not none and "service_level" in way.terms }}{% endmacro %}
{% macro perishes(way) %}{{ way is not none and "price" in way.terms and "holding" not in way.terms }}{% endmacro %}
{# A time that is not known is more likely that of the supplier's other items, or of any that come the same way, than the default. #}
{% macro or_usual(time, default) -%}
    coalesce({{ time | sql }}, quantile_disc({{ time | sql }}, 0.5) over (partition by shipper), quantile_disc({{ time | sql }}, 0.5) over (partition by source is null), {{ default }})
{%- endmacro %}
{# A route's term comes first. Then an item's own cell comes before its supplier's term, and that before a constant for all. #}
{% macro stated(term) -%}
    coalesce({% for table in (("routes", "given", "suppliers") if term in cells else ("routes", "suppliers", "given")) %}{{ table | sql }}.{{ term | sql }}, {% endfor %}null)
{%- endmacro %}
{# Failing all those, a place that buys has any that are in its own row of the network. #}
{% macro of_buyer(term) %}{{ ("buyers." ~ term) | sql if term in of_places else none }}{% endmacro %}
{% macro days(term) %}coalesce(routes.{{ term | sql }}, suppliers.{{ term | sql }}, {{ of_buyer(term) }}){% endmacro %}
{% set any_days %}coalesce({{ days("order_days") }}, {{ days("delivery_days") }}){% endset %}
{% set lead_time %}coalesce({{ stated("lead_time") }}, of_item.periods, of_shipper.periods, {{ of_buyer("lead_time") }}){% endset %}
{% set review %}coalesce(routes.review, given.review, {{ of_buyer("review") }}){% endset %}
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
        -- The items table has the time that a product takes from its supplier.
        stocked.*{% if "lead_time" in cells and cells.lead_time[0] == "products" %} replace (if(source is null, lead_time, null) as lead_time){% endif %},
        source, supplied_by, place, place_name,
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
        and ordered >= {{ timeline.last_day }} - {{ receipt_memory }} and if(due is null, received, ordered) <= {{ as_of }}
    group by all
),

{% if inputs.links.place %}
-- Goods still travel through a place that does not stock them.
passed as (
    select item, sum(routes.lead_time) as periods
    from item_links
    inner join places on place_name = places.name and places.steps < item_links.steps
    inner join routes on places.source = {{ macros.name_of("routes.label") }}
    group by item
),

buyers as (
    select item, routes.*
    from item_keys
    inner join routes on {{ macros.name_of(macros.key_text(inputs.links.place)) }} = {{ macros.name_of("routes.label") }}
    semi join (from places where source is null) on name = {{ macros.name_of("routes.label") }}
),

{% endif %}
terms as (
    select
        item,
        given.label,
        on_hand,
        coalesce(on_order, 0) as on_order,
        counted_on,
        {{ or_usual(lead_time, 0) }}{% if inputs.links.place %} + if(routes.lead_time is null, 0, coalesce(passed.periods, 0)){% endif %} as lead_time,
        coalesce({{ stated("lead_time_spread") }}, {{ of_buyer("lead_time_spread") }}, 0) as lead_time_spread,
        -- A supplier's days say when the next order is.
        coalesce({{ review }}, if({{ any_days }} is null, {{ or_usual("given.review", config.forecast.horizon) }}, 1)) as review,
        pack_size,
        coalesce(minimum, 0) as minimum,
        shelf_life,
        coalesce(given.unit_cost, costs.stated_unit_cost) as unit_cost,
        coalesce(orderable, true) as orderable,
        description,
        source,
        item in (select source from item_links where not is_kit) as is_source,
        supplied_by,
        shipper,
        coalesce('Transfer from ' || supplied_by || ' to ' || place, suppliers.label, min(named) over (partition by {{ macros.squeezed("named") }})) as supplier,
        coalesce({{ days("order_days") }}, {{ every_day }}) as order_days,
        coalesce({{ days("delivery_days") }}, {{ every_day }}) as delivery_days,
        if(source is null, coalesce(suppliers.minimum_value, 0), 0) as minimum_value,
        if(source is null, coalesce(suppliers.order_cost, 0), 0) as order_cost,
        if(costs.status = 'default', {{ has_level(costs.default) }}, {{ has_level(costs) }}) as has_service_level,
        if(costs.status = 'default', {{ perishes(costs.default) }}, {{ perishes(costs) }}) as perishes,
        costs.status in ('own', 'default') as has_costs,
        {{ named }} and suppliers.label is null and source is null as unknown_supplier,
        {{ lead_time }} is null and ({{ "lead_time" in cells }} or count(suppliers.lead_time) over () > 0)
        or {{ "review" in cells }} and coalesce({{ review }}, {{ any_days }}) is null as untimed
    from given
    inner join raw_item_costs as costs using (item)
    left join (from suppliers qualify row_number() over (partition by folded order by label) = 1) as suppliers
        on {% if named %}{{ macros.squeezed("coalesce(supplied_by, named)") }} = suppliers.folded{% else %}source is null{% endif %}

    left join {% if inputs.links.place %}routes{% else %}(select *, 1.0::double as review from suppliers limit 0){% endif %} as routes
        on place_name = {{ macros.name_of("routes.label") }}
{% if inputs.links.place %}
    left join passed using (item)
    left join buyers using (item)
{% endif %}
    left join (from observed where item is not null) as of_item using (item)
    left join (select name, periods from observed where item is null) as of_shipper on shipper = of_shipper.name
)

select *, round(lead_time * {{ frequency.mean_days }}) as lead_days, false as spoils_on_the_way from terms
