-- One row per item, kind of day and part: whether it is closed now, and since when it has been open.
-- Both are known by a silence of all items, or of all of a store's, that lasted too long to be chance.
with limits as (
    select 0.001 as most_chance, 3 as least_days
),

sold as materialized (
    select feed, t, kind, part, bool_and(capped) as sold_out
    from part_sales
    inner join item_sales using (item, t)
    inner join part_feeds using (item)
    inner join part_days using (t)
    group by all
),

-- A day on which everything sold out says nothing of the hours.
days as materialized (
    select feed, t, kind, bool_and(sold_out) as sold_out from sold group by all
),

cells as (
    select feed, kind, part, min(t) as first_sale, max(t) as last_sale, count(t) as days_sold
    from (select distinct feed, kind from days)
    cross join (select unnest(range({{ config.forecast.part_starts | length }})) as part)
    left join sold using (feed, kind, part)
    group by all
),

silences as (
    select
        feed,
        kind,
        part,
        first_sale,
        days_sold,
        count(*) filter (t between first_sale and last_sale) as days_open,
        count(*) filter (t < first_sale and not sold_out) as days_before,
        count(*) filter ((t <= last_sale) is not true and not sold_out) as days_after
    from cells
    inner join days using (feed, kind)
    group by feed, kind, part, first_sale, days_sold
),

-- A part in which nothing ever sold is held to the chance of silence of the others.
chances as (
    select *, 1 - if(days_sold > 0, days_sold / (days_open + 1), sum(days_sold) over others / sum(days_open + sign(days_open)) over others) as silent
    from silences
    window others as (partition by feed, kind)
)

select
    item,
    kind,
    part,
    bool_or(days_after >= least_days and pow(silent, days_after) < most_chance) as is_closed,
    max(first_sale) filter (days_before >= least_days and pow(silent, days_before) < most_chance) as since
from chances
inner join part_feeds using (feed)
cross join limits
group by item, kind, part
