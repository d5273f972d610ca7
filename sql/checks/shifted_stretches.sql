-- One row per feed and stretch of slots in which most of its items sold at another size.
{% set grain = timeline.grain.frequency %}
with limits as (
    select
        -- A slot belongs to a stretch from this factor on, which is low enough that noise does not break one of six in two.
        3 as least_factor,
        -- Standard deviations are compared on this many degrees of freedom or more.
        6 as least_freedom,
        -- This lets sales that never vary be compared too.
        0.01 as stddev_floor,
        -- In other units as many items sell as before. In a real lull, fewer than this share do.
        0.9 as least_selling
),

-- The median item must go at least half the way, or a few items would be enough.
sided as (
    select *, if(abs(shift) > ln(least_factor) and median_shift * sign(shift) > ln(least_factor) / 2, sign(shift), 0) as side
    from size_shifts
    cross join limits
),

numbered as (
    select
        *,
        row_number() over (partition by feed order by slot) - row_number() over (partition by feed, side order by slot) as stretch,
        slot = max(slot) over (partition by feed) as is_last
    from sided
    where years_back = 0
),

stretches as (
    select
        feed,
        side,
        min(slot) as since,
        max(slot) as until,
        bool_or(is_last) as lasts,
        count(*) as slots,
        count_if(not is_holiday) as ordinary_slots,
        sum(items) as sales,
        not bool_and(was_seen) as is_new,
        side > 0 and bool_and(was_forecast) is true as was_forecast,
        bool_or(is_known) as is_known,
        exp(abs(avg(shift))) as factor,
        -- By how the feed varies in time or its items among themselves, whichever is more.
        greatest(max(stddev_in_time) / sqrt(count(*)), avg(stddev) / sqrt(sum(items)), 1e-9) as standard_error,
        ln(avg(stddev + stddev_floor) / max(usual_stddev + stddev_floor)) as stddev_change,
        avg(items / usual_items) as share_selling
    from numbered
    where side <> 0
    group by feed, side, stretch
)

select
    stretches.*,
    -- Other units leave the standard deviation of the logs as it was, or round it away. If customers changed by the factor,
    -- Poisson noise would change it by the factor's square root. The line is drawn halfway, which uneven promotions pass too.
    (
        sales - slots >= least_freedom and stddev_change < ln(factor) / 4
        and if(side > 0, stddev_change > -ln(factor) / 4, share_selling >= least_selling)
    ) is true as is_rescaled,
    (
        select count(*) from sided as earlier
        where years_back = 1 and earlier.feed = stretches.feed and earlier.side = stretches.side
            and earlier.slot between since - {{ grain.short }} and until + {{ grain.short }}
            and abs(earlier.shift) > ln(factor / earlier.least_factor)
    ) >= slots / 2 as came_last_year
from stretches
cross join limits
