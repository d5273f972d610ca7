-- One row per item and future period whose date has come round only once, and then sold far more than is forecast now.
-- One year cannot tell a season from a one-off, so own_history_distributions.sql gives both a chance.
{% import "macros/distribution.sql" as distribution %}
with limits as (
    select
        -- A peak sold between these multiples of the item's upper decile. A higher one is a slip of the keyboard.
        5 as least_excess, 30 as gross_excess,
        -- Plans that lifted demand by more than this explain the peak, and the models know whether they come again.
        1.2 as planned_lift,
        -- The models have not allowed for it, if it is this multiple of their 0.9 quantile.
        2 as least_surprise,
        -- An item with such peaks at more times than this has a bulk buyer, whose dates mean nothing.
        3 as most_peaks
),

anniversaries as materialized (
    select t, then_t
    from (select t, last_day - {{ frequency.days // 2 }} as middle from calendar where t > 0)
    inner join (select t as then_t, lag(last_day, 1, last_day - {{ frequency.days }}) over (order by t) as eve, last_day from calendar)
        on middle - interval 1 year > eve and middle - interval 1 year <= last_day
),

last_year as (
    select item, t, sold, market_factor * promotion_factor as lift, state, quantiles
    from model_distributions
    inner join anniversaries using (t)
    inner join items using (item)
    inner join (select item, t as then_t, sold from item_sales) using (item, then_t)
    inner join (select item, t as then_t, market_factor, promotion_factor from period_effects) using (item, then_t)
    anti join (select item, t as then_t from anomalies where kind = 'ignored') using (item, then_t)
    where first_t > then_t - {{ frequency.year }} and (t <= last_t) is not false
),

judged as materialized (
    select
        last_year.*,
        -- All its sales fell in less than half a year. One that sold for longer, and stopped, has been discontinued.
        (state = 'stopped' or between_seasons) and last_sale - first_sale < {{ frequency.year / 2 }} as is_season,
        state = 'selling' and sold / upper_decile between least_excess and gross_excess
        and lift < planned_lift and sold > least_surprise * quantiles[{{ levels.index(0.9) + 1 }}] as is_peak
    from last_year
    inner join item_counts using (item)
    inner join item_norms using (item)
    cross join limits
    where sold > 0
),

peaks as (
    select judged.item, judged.t
    from judged
    inner join item_sales as others on judged.item = others.item and others.sold > judged.sold / 2
    cross join limits
    where is_peak
    group by judged.item, judged.t, most_peaks
    having count(distinct others.t // {{ frequency.medium }}) <= most_peaks
)

-- `otherwise` is the mean if it does not come again. The prior may expect a season already, which must not count twice.
select item, t, sold, is_season, if(is_season, 0, {{ distribution.mean("quantiles") }}) as otherwise
from judged
left join peaks using (item, t)
where is_season or peaks.t is not null
