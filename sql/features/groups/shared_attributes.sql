-- One row for each of the two attributes whose items move together most: a product's stores, say, or a store's products.
-- The score is like a correlation between an item's residual and the mean residual of the others in its group.
{% import "macros/sums.sql" as sums %}
with limits as (
    select
        -- Enough item-periods to judge by, however many items there are.
        500000 as most_rows,
        -- Residuals are winsorised here, so that one large order decides nothing.
        3 as largest_residual
),

levels as (
    select item, t, demand, avg(demand) over (partition by item order by t rows {{ frequency.medium }} preceding)::float as level
    from series
    where t between {{ -frequency.long }} and 0 and demand is not null and not capped
        and -t * (select count(*) from items where periods > 0) < (select most_rows from limits)
),

residuals as (
    select item, t, least(demand / level - 1, largest_residual) as residual from levels cross join limits where level > 0
),

-- What all items share in a period says nothing for any attribute.
own_residuals as (
    select item, t, residual - common as residual
    from residuals
    inner join (select t, {{ sums.exact("residual") }} / count(*) as common from residuals group by t) using (t)
),

attribute_values as (
    select item, unnest([
{% for attribute in panel.attributes %}
        {'attribute': {{ attribute.name | text }}, 'value': {{ attribute }}::varchar},
{% endfor %}
    ], recursive := true)
    from items
),

groups as (
    select attribute, count(*) as size, {{ sums.exact("residual") }} as total, {{ sums.exact("residual * residual") }} as squares
    from own_residuals
    inner join attribute_values using (item)
    where value is not null
    group by attribute, value, t
    having count(*) > 1
),

-- With m the mean of the others in an item's group, these are the sums of residual * m, and of m * m.
products as (
    select
        attribute,
        {{ sums.exact("(total * total - squares) / (size - 1)") }} as with_others,
        {{ sums.exact("((size - 2) * total * total + squares) / pow(size - 1, 2)") }} as of_others
    from groups
    group by attribute
    having {{ sums.exact("total * total - squares") }} > 0
)

select attribute
from products
order by with_others / sqrt(of_others + 1e-6) desc, attribute asc
limit 2
