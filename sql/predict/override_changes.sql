-- One row per item and period that an override covers: its quantiles are multiplied by `factor`, and gain `extra` units.
{% import "macros/distribution.sql" as distribution %}
{% import "macros/sums.sql" as sums %}
with cells as materialized (
    select override_cells.*, {{ distribution.mean("quantiles") }} as expected
    from override_cells
    inner join unaltered_distributions using (item, t)
    qualify row_number() over (partition by item, t order by override) = 1
),

sold as (
    select override, {{ sums.exact("coalesce(item_sales.sold, 0)") }} as sold
    from overrides
    inner join override_items using (override)
    inner join item_sales using (item)
    where units is not null and t >= first_t
    group by override
),

-- Of units for a range, what has sold already is taken off, and periods past the horizon keep their share.
wanted as (
    select
        override,
        greatest(units - coalesce(sold, 0), 0)
        * (least(last_t, {{ timeline.horizon }}) - greatest(first_t, 1) + 1) / (last_t - greatest(first_t, 1) + 1) as wanted
    from overrides
    left join sold using (override)
),

spread as (
    select override, item, t, expected, cells.factor, if(total > 0, expected / total, 1 / count) * wanted as wanted
    from cells
    inner join (select override, {{ sums.exact("expected") }} as total, count(*) as count from cells group by override) using (override)
    inner join wanted using (override)
)

-- Stretching a slow item's forecast many times over would leave it zero on most days, so units past double are added.
select
    override,
    item,
    t,
    coalesce(spread.factor, least(wanted / nullif(expected, 0), 2)) as factor,
    if(spread.factor is null, greatest(wanted - 2 * expected, 0), 0) as extra
from spread
