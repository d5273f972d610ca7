-- One row per row of `sale_sizes`: how far it lies outside the levels that earlier runs accepted, in logs.
-- Those are the feed's usual level and its latest, so neither a rise that was accepted nor the return from it is a shift.
{% set grain = timeline.grain.frequency %}
{% set stride = 7 if grain.daily else 1 %}
{# The median of fewer would take a peak for the weekday's habit. #}
{% set least_weeks = 3 %}
-- A weekday is set against the days around it, which a change of level does not upset.
with weekdays as (
    select
        *,
        size - median(size) over (partition by years_back, feed order by slot range between 3 preceding and 3 following) as lift
    from sale_sizes
),

holidays as (
    select slot from slots
    where {{ grain.daily }} and (strftime(date, '%m-%d') between '12-24' and '12-26' or date in (select date from public_holidays))
),

-- A holiday may have been excused, so it is no sign of an accepted level.
levels as (
    select
        * exclude (lift),
        size - if({{ grain.daily }} and count_if(seen) over weekday >= {{ least_weeks }}, median(lift) filter (seen) over weekday, 0) as level,
        holidays.slot is not null and years_back = 0 as is_holiday,
        count_if(seen and not is_holiday) over (partition by years_back, feed order by slot desc) as age
    from weekdays
    left join holidays using (slot)
    window weekday as (partition by years_back, feed, (slot % {{ stride }} + {{ stride }}) % {{ stride }})
),

accepted as (
    select
        years_back,
        feed,
        quantile_disc(level, 0.5) as usual,
        quantile_disc(level, 0.5) filter (age <= {{ grain.short // 2 * 2 + 1 }}) as latest,
        -- The standard deviation of a normal distribution, from its median absolute deviation.
        1.4826 * mad(level) as noise,
        avg(scatter) as usual_scatter,
        avg(items) as usual_items
    from levels
    where seen and not is_holiday
    group by years_back, feed
    having count(*) >= {{ grain.short }}
)

select
    levels.* exclude (size, level, age),
    level - least(greatest(level, least(usual, latest)), greatest(usual, latest)) as shift,
    noise,
    usual_scatter,
    usual_items
from levels
inner join accepted using (years_back, feed)
