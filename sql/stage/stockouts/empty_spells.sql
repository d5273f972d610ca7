-- One row per item and stretch with no sale in which its shelf was counted as empty, from the last sale before it.
-- Unless the count is beyond doubt, the silence must be too long for chance, and must not be the end of a decline or a season.
with limits as (
    select
        -- A chance of exp(-7), or about one in 1,000. That keeps slow items out.
        7 as least_surprise,
        -- Sales under this share of the usual ones have faded: before the silence, or during the same periods a year before.
        1 / 3 as faded
),

history as materialized (
    select
        item,
        t,
        sold,
        max(t) filter (sold > 0) over by_date as last_sale,
        lag(sold, {{ frequency.year }}) over by_date as a_year_before
    from {% include "stage/anomalies/_netted.sql" %}
    where t between {{ -frequency.year - 2 * frequency.long }} and 0 and item in (select item from shelf_counts where is_empty)
    window by_date as (partition by item order by t)
),

-- A count after the origin speaks for the silence that reaches the origin.
counted as (
    select
        item,
        last_sale,
        bool_or(ran_out) as ran_out,
        bool_and(is_empty) as always_empty,
        min(t) filter (is_empty) as first_empty,
        max(t) filter (is_empty) as last_empty
    from (select item, least(t, 0) as t, is_empty, ran_out from shelf_counts)
    inner join history using (item, t)
    group by item, last_sale
    having bool_or(is_empty)
),

silences as materialized (
    select item, last_sale, max(t) as last_silent, count(*) as length, avg(a_year_before) as during_last_year
    from history
    semi join counted using (item, last_sale)
    where sold = 0
    group by item, last_sale
),

-- The surprise of one silent period, as in feeds/silences.sql; or, for goods that are weighed, from how seldom one came.
habits as (
    select
        item,
        silences.last_sale,
        greatest(
            pow(avg(sold), 2) / greatest(var_samp(sold), avg(sold), 1e-9), ln((count(sold) + 2) / (count_if(sold = 0) + 1))
        )::float as rate,
        -- Over the last three periods too, for a quick decline. The one unit more keeps a slow item's luck from counting.
        (least(
            avg(sold) filter (t >= silences.last_sale - {{ frequency.short }}), avg(sold + 1 / 3) filter (t >= silences.last_sale - 3)
        ) / avg(sold))::float as pace,
        if(max(during_last_year) = 0, 0, max(during_last_year) / nullif(avg(a_year_before), 0))::float as pace_last_year
    from silences
    inner join history using (item)
    where t < silences.last_sale and t >= silences.last_sale - {{ frequency.long }} and sold is not null
    group by item, silences.last_sale
),

on_order as (
    select item from open_orders where quantity > 0
    union
    select item from remembered_orders where quantity > 0 and due > {{ timeline.last_day }}
),

wanted as (
    select seller from draws semi join on_order using (item) where transfers = 0
)

-- Where another count found stock, only the time between the empty ones is certain.
select
    item,
    if(always_empty, last_sale, first_empty + 1) as since,
    -- A shelf that stays empty for long, with nothing on order, is meant to be.
    least(if(always_empty, last_silent, last_empty), if(item in (from wanted), 0, last_sale + {{ frequency.quiet }})) as until,
    'silence' as sign
from silences
inner join counted using (item, last_sale)
left join habits using (item, last_sale)
cross join limits
where (first_empty - last_sale <= {{ frequency.quiet }} or item in (from wanted))
    and (ran_out or rate * length >= least_surprise and pace >= faded and coalesce(pace_last_year >= faded, true))
