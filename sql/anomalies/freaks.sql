-- One row per item and period whose sales are far above anything that its own record, its plans, its season or the other items make plausible.
{% set known = covariates | selectattr("known") | list %}
{# A recent peak this many times a high sale, once it is over, is a freak even if it was shared or took a few periods.
   It would still treble an order a week later. It is believed again when it is old, so that next year may learn from it. #}
{% set passing_excess, passing_days = 6, 91 %}
with norms as (
    -- An item that has hardly sold has only the others to go by.
    select * replace (
        if(sales > 2, high, greatest(if(sales > 1, high, null), (select max(high) from item_norms where sales > 2))) as high
    )
    from item_norms
),

-- The more an item's sales vary, and the fewer they are, the further a sale may go.
limits as materialized (
    select
        *,
        high * least(greatest(pow(high / middling, 3), 3), 300) * if(sales < 8, 5, 1) + 10 * least(middling, 1) as ceiling
    from norms
    where highest > ceiling
),

history as materialized (
    select item, t, sold, {% for c in known %}{{ c.field }}, {% endfor %}high, middling, ceiling
    from {% include "anomalies/_netted.sql" %}
    inner join limits using (item)
    where sold is not null
),

suspects as materialized (
    select * from history where sold > ceiling
),

crowds as (
    select t, count_if(demand > 1.5 * high) > greatest(2, count(*) / 5) as crowded
    from periods
    inner join item_norms using (item)
    where t in (select t from suspects)
    group by t
),

plans as (
    select item, {% for c in known %}quantile_disc({{ c.field }}, [0.2, 0.8]) as {{ c.column | sql }}_usual, {% endfor %}

    from history
    group by item
),

-- Other periods that sold about as much: beside it, at the same time of another year, or at any other time.
echoes as (
    select
        suspects.item,
        suspects.t,
        count_if(abs(other.t - suspects.t) <= {{ frequency.short }}) as beside,
        count_if(abs(other.t - suspects.t) > {{ frequency.short }}) as apart,
        min(abs(((abs(other.t - suspects.t) * {{ frequency.mean_days }} + 182) % 365.25) - 182))
            filter (abs(other.t - suspects.t) > {{ frequency.year // 2 }}) as days_off_season
    from suspects
    inner join (from history where sold > ceiling / 3) as other
        on suspects.item = other.item and suspects.t <> other.t and other.sold between suspects.sold / 3 and suspects.sold * 10
    group by all
),

latest as (
    select item, arg_max(sold, t) as last_sold from history group by item
),

unexplained as materialized (
    select item, t, sold, least(middling, high) as usual, sold / high as excess,
        excess > {{ passing_excess }} and -t * {{ frequency.days }} < {{ passing_days }} and last_sold < sold / 3
        and coalesce(beside, 0) < {{ frequency.short - 1 }} as passed
    from suspects
    inner join crowds using (t)
    inner join plans using (item)
    inner join latest using (item)
    left join echoes using (item, t)
    where (
        sold <= 10 * ceiling and (
            crowded and not passed{% for c in known %} or {{ c.field }} not between {{ c.column | sql }}_usual[1] and {{ c.column | sql }}_usual[2]{% endfor %}

        )
        -- The further out a sale is, the more it takes to believe it. Moving feasts shift by up to five weeks.
        or beside >= if(excess < 30, 1, {{ frequency.short // 2 + 1 }}) and not passed
        or apart >= if(excess < 300, 2, 5)
        or days_off_season <= if(excess < 30, 35, 7)
    ) is not true
)

select unexplained.item, unexplained.t, excess, coalesce(quantile_disc(around.sold, 0.5), unexplained.usual) as expected
from unexplained
left join (from history where sold <= ceiling) as around
    on unexplained.item = around.item and abs(around.t - unexplained.t) <= {{ frequency.medium }}
    and (around.t - unexplained.t) % {{ 7 if frequency.daily else 1 }} = 0
{% if verdicts %}
where not exists (from item_verdicts as given where (given.item, given.t) = (unexplained.item, unexplained.t) and verdict <> 'open')
{% endif %}
group by unexplained.item, unexplained.t, excess, unexplained.usual
