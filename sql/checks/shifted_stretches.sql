-- One row per feed and stretch of slots in which most of its items sold at another size.
{% set grain = timeline.grain.frequency %}
{# A slot belongs to a stretch from this factor on, which is low enough that noise does not break one of six in two. #}
{% set edge = 3 %}
{# Scatter is compared on this many degrees of freedom or more. The floor lets sales that never vary be compared too. #}
{% set least_freedom, scatter_floor = 6, 0.01 %}
{# In other units as many items sell as before. In a real lull, fewer do. #}
{% set still_selling = 0.9 %}
with sided as (
    select *, if(abs(shift) > ln({{ edge }}) and (shift + skew) * sign(shift) > ln({{ edge }}) / 2, sign(shift), 0) as side
    from size_shifts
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
        not bool_and(seen) as is_news,
        side > 0 and bool_and(foreseen) is true as foreseen,
        bool_or(believed) as believed,
        exp(abs(avg(shift))) as factor,
        -- Standard errors, by how the feed varies in time or its items among themselves, whichever is more.
        abs(avg(shift)) / greatest(max(noise) / sqrt(count(*)), avg(scatter) / sqrt(sum(items)), 1e-9) as certainty,
        ln((avg(scatter) + {{ scatter_floor }}) / (max(usual_scatter) + {{ scatter_floor }})) as scatter_change,
        avg(items / usual_items) as selling
    from numbered
    where side <> 0
    group by feed, side, stretch
)

select
    *,
    -- Other units leave the scatter of the logs as it was, or round it away. If customers changed by the factor, Poisson
    -- noise would change it by the factor's square root. The line is drawn halfway, which uneven promotions pass too.
    (
        sales - slots >= {{ least_freedom }} and scatter_change < ln(factor) / 4
        and if(side > 0, scatter_change > -ln(factor) / 4, selling >= {{ still_selling }})
    ) is true as rescaled,
    (
        select count(*) from sided as earlier
        where years_back = 1 and earlier.feed = stretches.feed and earlier.side = stretches.side
            and earlier.slot between since - {{ grain.short }} and until + {{ grain.short }}
            and abs(earlier.shift) > ln(factor / {{ edge }})
    ) >= slots / 2 as yearly
from stretches
