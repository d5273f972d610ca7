-- One row per item and past period: its demand in `units`, that `adjusted` for the effects, and its `scale`.
-- seasons/period_effects.sql defines the effects. 30 units on a Saturday whose factor is 1.5 are 20 adjusted.
-- The scale is the recent mean of adjusted demand. Dividing by it lets one model serve large items and small ones.
{% import "macros/windows.sql" as w %}
with limits as (
    select
        -- This share of its lifetime mean keeps an item's scale above zero when it has not sold for a while.
        0.1 as floor_share,
        -- An index is winsorised here, so that one item cannot move its group.
        10 as largest_index
),

sold as (
    select
        item,
        t,
        capped,
        other_factor,
        demand as units,
        if(off_season, null, demand / calendar_factor / market_factor) as adjusted
    from series
    inner join period_effects using (item, t)
    where t <= 0
),

{% if panel.has_stockouts %}
-- Capped sales x are a lower bound on demand. The mean of a normal(m, v) truncated at x is about
-- (x + m + sqrt((x - m)^2 + 8v / pi)) / 2, with m and v from the latest periods in stock. A bound of zero says nothing.
demand as (
    select * replace (
    {% for x in ("units", "adjusted") | map("sql") %}
        {% set m %}avg({{ x }}) filter (where not capped) over {{ w.last(frequency.medium) }}{% endset %}
        {% set v %}coalesce(var_samp({{ x }}) filter (where not capped) over {{ w.last(frequency.medium) }}, 0){% endset %}
        case
            when not capped then {{ x }}
            when {{ x }} > 0 then coalesce(({{ x }} + {{ m }} + sqrt(pow({{ x }} - {{ m }}, 2) + 8 / pi() * {{ v }})) / 2, {{ x }})
        end as {{ x }}{% if not loop.last %},{% endif %}

    {% endfor %}
    )
    from sold
    window history as (partition by item order by t)
),
{% else %}
demand as (from sold),
{% endif %}

means as (
    select
        *,
        {{ w.exponential_mean("adjusted", frequency.smoothing.level) }} as level,
        count(adjusted) over {{ w.so_far() }} as age,
        sum(adjusted) over {{ w.so_far() }} / nullif(age, 0) as lifetime_mean
    from demand
    window history as (partition by item order by t)
)

select
    means.*,
    -- NULL until the first sale. A window's last digits depend on which other items share the query, and a float drops them.
    nullif((level + floor_share * lifetime_mean)::float, 0)::double as scale,
    -- Demand on a scale that all items share, for the group aggregates.
    if(adjusted is not null and lifetime_mean > 0, least(adjusted / lifetime_mean, largest_index), null) as adjusted_index,
    if(units is not null and lifetime_mean > 0, least(units / lifetime_mean, largest_index), null) as units_index
from means
cross join limits
