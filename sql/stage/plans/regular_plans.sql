-- One row per item and gap in its plans: the regular value of each known column that is lacking, such as no promotion or the shelf price.
{% set known = covariates | selectattr("known") | list %}
{% set grain = timeline.grain.frequency %}
with limits as (
    select
        -- A value that held this share of the time lately is a level of its own, even if promotions filled the rest.
        0.1 as level_share,
        -- One at which less than this share of the usual sells is a closure.
        0.1 as open_share
),

cells as materialized (
    select item, slot, demand, slot > {{ -grain.long }} as lately, unnest([
{% for c in known %}
        {'plan': {{ loop.index }}, 'value': {{ c.field }}, 'lacking': {{ c.column | sql }}_lacking is true, 'is_price': {{ c.is_price }}},
{% endfor %}
    ], recursive := true)
    from carried_slots
    left join plan_gaps using (item, slot)
    where slot > -{{ [grain.year, grain.long] | max }} and item in (select item from plan_gaps)
),

plans as (
    select
        item,
        plan,
        count(*) filter (slot <= 0) as slots,
        avg(demand order by slot) as mean_demand,
        quantile_disc(value, 0.5) as median,
        -- Until the sales show otherwise, more of it sells less, as with a price.
        if(not is_price and covar_pop(demand, value order by slot) > 1e-6, 1, -1) as effect
    from cells
    where lately and not lacking and value is not null
    group by item, plan, is_price
),

levels as (
    select
        item,
        plan,
        value,
        count(*) filter (slot <= 0) >= greatest(level_share * slots, 1) as is_common,
        (avg(demand order by slot) < open_share * mean_demand) is true as closes,
        max(slot) as last_slot
    from cells
    inner join plans using (item, plan)
    cross join limits
    where lately and not lacking and value is not null
    group by item, plan, value, slots, mean_demand, level_share, open_share
),

-- Of the common levels, the one with nothing on, or else the one that sells least.
shelves as (
    select item, plan, arg_min(value, (value <> 0, value * effect)) as shelf
    from levels
    inner join plans using (item, plan)
    where is_common and not closes
    group by item, plan
),

-- A gap holds the last earlier value so far. `reached` is when the column first went that far from its shelf level.
gaps as (
    select gap.*, effect, coalesce(shelf, median) as regular, (
        select min(slot) from cells
        where (cells.item, cells.plan) = (gap.item, gap.plan) and (cells.value - gap.value) * sign(gap.value - coalesce(shelf, median)) >= 0
    ) as reached
    from (select item, plan, value, min(slot) as since from cells where lacking group by all) as gap
    inner join plans using (item, plan)
    left join shelves using (item, plan)
),

settled as (
    select
        item,
        plan,
        gaps.value,
        case
            when own.closes or regular = 0 then regular
            -- It sells less, as after a price rise or a long promotion.
            when (gaps.value - regular) * effect < 0 then gaps.value
            -- It is new, and has lasted too long for a promotion.
            when reached > old.last_slot and since - reached > {{ grain.medium }} then gaps.value
            else regular
        end as regular
    from gaps
    left join levels as own using (item, plan, value)
    left join (select item, plan, value as regular, last_slot from levels) as old using (item, plan, regular)
)

select
    item,
    slot,
{% for c in known %}
    min(regular) filter (plan = {{ loop.index }}) as {{ c.field }},
{% endfor %}
from cells
inner join settled using (item, plan, value)
where lacking
group by item, slot
