-- One row per item and period whose sales are far above anything that its own record, its plans, its season or the other items make plausible.
{% set known = covariates | selectattr("known") | list %}
with limits as (
    select
        -- The ceiling is at least this multiple of the upper decile, and a few units more, as slow items sell in handfuls.
        3 as least_multiple, 10 as handful,
        -- The decile of a few sales is too low, so the ceiling is raised. Of fewer still it says nothing.
        8 as few_sales, 5 as few_sales_factor, 3 as least_sales,
        -- A sale within this factor of a peak is a peak like it.
        3 as alike,
        -- A peak is shared if over a fifth of the items, and over two, sell half as much again as their decile.
        0.2 as shared_by, 2 as too_few_sharing, 1.5 as shared_excess,
        -- Neither a promotion nor a busy day lifts an item to this multiple of its ceiling.
        10 as most_lift,
        -- The further a peak is above the decile, the more peaks like it are needed to believe it.
        30 as gross_excess, 300 as absurd_excess,
        -- A short peak this high would treble orders after it has passed. Once it is old, next year may learn from it.
        6 as passing_excess, 91 as passing_days
),

-- An item that has hardly sold has only the others to go by.
norms as (
    select item_norms.* replace (
        if(sales >= least_sales, upper_decile, max(upper_decile) filter (sales >= least_sales) over ()) as upper_decile
    )
    from item_norms
    cross join limits
),

-- For lognormal sales, the cube puts the ceiling five standard deviations above the median.
ceilings as materialized (
    select
        norms.*,
        upper_decile * greatest(pow(upper_decile / median, 3), least_multiple) * if(sales < few_sales, few_sales_factor, 1)
        + handful * least(median, 1) as ceiling
    from norms
    cross join limits
    where highest > ceiling
),

history as materialized (
    select item, t, sold, {% for c in known %}{{ c.field }}, {% endfor %}upper_decile, median, ceiling
    from {% include "stage/anomalies/_netted.sql" %}
    inner join ceilings using (item)
    where sold is not null
),

peaks as materialized (
    select *, sold / upper_decile as excess from history where sold > ceiling
),

busy_periods as (
    select t
    from periods
    inner join item_norms using (item)
    cross join limits
    where t in (select t from peaks)
    group by t, too_few_sharing, shared_by
    having count_if(demand > shared_excess * upper_decile) > greatest(too_few_sharing, shared_by * count(*))
),

-- A plan is unusual outside its middle three quintiles.
habits as (
    select item, {% for c in known %}quantile_disc({{ c.field }}, [0.2, 0.8]) as {{ c.column | sql }}_usual, {% endfor %}

        arg_max(sold, t) as last_sold
    from history
    group by item
),

-- The item's other peaks like it: beside it, at any other time, and how near to the same date in another year.
repeats as (
    select
        item,
        t,
        count_if(distance <= {{ frequency.short }}) as beside,
        count_if(distance > {{ frequency.short }}) as elsewhere,
        min(abs(days - round(days / 365.25) * 365.25)) filter (distance > {{ frequency.year // 2 }}) as days_off_season
    from (
        select peaks.item, peaks.t, abs(other.t - peaks.t) as distance, distance * {{ frequency.mean_days }} as days
        from peaks
        inner join (select history.*, alike from history, limits where sold > ceiling / alike) as other
            on peaks.item = other.item and peaks.t <> other.t and other.sold >= peaks.sold / alike
    )
    group by item, t
),

judged as (
    select
        peaks.*,
        sold <= most_lift * ceiling as is_within_lift,
        is_within_lift and t in (select t from busy_periods) as is_shared,
        is_within_lift and (
            false{% for c in known %} or {{ c.field }} not between {{ c.column | sql }}_usual[1] and {{ c.column | sql }}_usual[2]{% endfor %}

        ) as is_promoted,
        beside >= if(excess < gross_excess, 1, {{ frequency.short // 2 + 1 }}) as is_sustained,
        elsewhere >= if(excess < absurd_excess, 2, 5) as recurs,
        -- Moving feasts shift by up to five weeks.
        days_off_season <= if(excess < gross_excess, 35, 7) as is_seasonal,
        coalesce(beside, 0) < {{ frequency.short - 1 }} as is_short,
        is_short and excess > passing_excess and last_sold < sold / alike and -t * {{ frequency.days }} < passing_days as has_just_passed
    from peaks
    cross join limits
    inner join habits using (item)
    left join repeats using (item, t)
),

freaks as materialized (
    select item, t, excess, least(median, upper_decile) as usual
    from judged
    where (is_promoted or recurs or is_seasonal or (is_shared or is_sustained) and not has_just_passed) is not true
{% if inputs.verdicts %}
        and not exists (from item_verdicts as given where (given.item, given.t) = (judged.item, judged.t) and verdict <> 'open')
{% endif %}
)

-- The models learn from the median of the periods around it: for days, those of the same weekday.
select freaks.item, freaks.t, excess, coalesce(quantile_disc(around.sold, 0.5), usual) as expected
from freaks
left join (from history where sold <= ceiling) as around
    on freaks.item = around.item and abs(around.t - freaks.t) <= {{ frequency.medium }}
    and (around.t - freaks.t) % {{ 7 if frequency.daily else 1 }} = 0
group by freaks.item, freaks.t, excess, usual
