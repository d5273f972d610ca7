-- One row per item in the stock: its demand and its costs, from all the sales that it must provide for.
-- A component that is missing loses its kit's sale. A shelf with no cost of holding has that of the items that it supplies.
{% import "macros/sums.sql" as sums %}
{% macro mean(value, per="1") -%}
    {{ sums.exact(value ~ " * weight") }} / nullif({{ sums.exact("if(" ~ value ~ " is null, 0, " ~ per ~ " * weight)") }}, 0)
{%- endmacro %}
with drawn as (
    select
        draws.*, later_demand, mean_demand, whole, loose, last_t, over_cost, under_cost, has_service_level,
        -- A place's own customers decide its cost of a shortage, if it has any.
        (mean_demand + 0.001) * (transfers = min(transfers) over (partition by draws.item))::integer as weight,
        over_cost / coalesce(parts, 1) as over_per_unit
    from draws
    inner join paces on seller = paces.item
    inner join items on seller = items.item
    inner join (select item, has_service_level from stock) as terms on draws.item = terms.item
    left join (select item as seller, {{ sums.exact("units") }} as parts from item_links where is_kit group by item) using (seller)
),

supplying as (
    select
        item,
        {{ sums.exact("later_demand * units") }} as later_demand,
        {{ sums.exact("mean_demand * units") }} as mean_demand,
        bool_and(whole and units % 1 = 0) as whole,
        bool_or(loose or units % 1 <> 0) as loose,
        if(count(last_t) = count(*), max(last_t), null) as last_t,
        {{ mean("over_per_unit") }} as borrowed_over_cost,
        {{ mean("under_cost", "if(has_service_level, 1, units)") }} as under_cost
    from drawn
    semi join (from drawn where seller <> item) using (item)
    group by item
)

select
    item, later_demand, mean_demand, whole, loose, last_t,
    if(under_cost is null, null, coalesce(own_cost, stated_over_cost, borrowed_over_cost)) as over_cost,
    under_cost
from supplying
inner join (select item, over_cost as own_cost, stated_over_cost from items) using (item)
union all
select item, later_demand, mean_demand, whole, loose, last_t, over_cost, under_cost from drawn anti join supplying using (item)
