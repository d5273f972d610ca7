-- One row per row of `sale_sizes`: how far it lies outside the levels that earlier runs accepted, in logs.
-- Those are the feed's usual level and its latest, so neither a rise that was accepted nor the return from it is a shift.
{% set grain = timeline.grain.frequency %}
with limits as (
    -- An odd number, so that their median is one of them.
    select {{ grain.short // 2 * 2 + 1 }} as latest_slots
),

-- A centred moving median over a week, which a change of level does not upset.
detrended as (
    select
        *,
        mean - median(mean) over (partition by years_back, feed order by slot range between 3 preceding and 3 following) as residual
    from sale_sizes
),

holidays as (
    select slot from slots
    where {{ grain.daily }} and (strftime(date, '%m-%d') between '12-24' and '12-26' or date in (select date from public_holidays))
),

levels as (
    select
        *,
        median(residual) filter ({{ grain.daily }} and was_seen) over weekday as weekday_effect,
        mean - coalesce(weekday_effect, 0) as level,
        holidays.slot is not null and years_back = 0 as is_holiday,
        -- A holiday may have been excused, so it is no sign of an accepted level.
        was_seen and not is_holiday as was_accepted,
        count_if(was_accepted) over (partition by years_back, feed order by slot desc) <= latest_slots as is_latest
    from detrended
    cross join limits
    left join holidays using (slot)
    window weekday as (partition by years_back, feed, (slot % 7 + 7) % 7)
),

accepted as (
    select
        years_back,
        feed,
        quantile_disc(level, 0.5) as usual,
        quantile_disc(level, 0.5) filter (is_latest) as latest,
        -- The standard deviation of a normal distribution, from its median absolute deviation.
        1.4826 * mad(level) as stddev_in_time,
        avg(stddev) as usual_stddev,
        avg(items) as usual_items
    from levels
    where was_accepted
    group by years_back, feed
    having count(*) >= {{ grain.short }}
)

select
    *,
    level - least(greatest(level, least(usual, latest)), greatest(usual, latest)) as shift,
    shift + (median - mean) as median_shift
from levels
inner join accepted using (years_back, feed)
