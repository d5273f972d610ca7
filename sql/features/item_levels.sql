-- One row per item and past period: its demand with the effects divided out, and the level by which that is scaled.
{% import "macros/windows.sql" as w %}
{% import "state/_state.sql" as state with context %}
with adjusted as (
    select item, t, capped, demand, rest, shift, if(off_season, null, demand / factor / price / shift) as adjusted
    from series
    inner join period_effects using (item, t)
    where t <= 0
),

demand as (
    select
        item,
        t,
        capped,
        rest,
        shift,
{% for value, name in [("adjusted", "demand"), ("demand", "units")] %}
    {% set v = ("adjusted." ~ value) | sql %}
    {% if stockouts %}
        {% set usual %}avg({{ v }}) filter (where not capped) over {{ w.last(frequency.medium) }}{% endset %}
        {% set variance %}coalesce(var_samp({{ v }}) filter (where not capped) over {{ w.last(frequency.medium) }}, 0){% endset %}
        -- Capped sales are a lower bound, so this is about the mean of a normal demand above it. A bound of zero says nothing.
        case
            when not capped then {{ v }}
            when {{ v }} > 0 then coalesce(({{ v }} + {{ usual }} + sqrt(pow({{ v }} - {{ usual }}, 2) + 8 / pi() * {{ variance }})) / 2, {{ v }})
        end as {{ name | sql }},
    {% else %}
        {{ v }} as {{ name | sql }},
    {% endif %}
{% endfor %}
    from adjusted
    window history as (partition by item order by t)
),

means as (
    select
        demand.*,
        {{ state.running_mean("level", "demand", "level") }} as level,
        {{ state.resumed("count(demand) over %s" % w.so_far(), "periods_known") }} as age,
        {{ state.resumed("sum(demand) over %s" % w.so_far(), "total") }} as total
    from demand
{% if rolling %}
    {{ state.join_sums() }}
    where t > {{ state.summed_to }}
{% endif %}
    window history as (partition by item order by t)
)

select
    * exclude (total),
    total / nullif(age, 0) as lifetime_mean,
    -- The floor is the item's own, so that large items do not swamp small ones. NULL until the first sale.
    -- A window's last digits depend on which other items share the query, and a float drops them.
    nullif((level + 0.1 * lifetime_mean)::float, 0)::double as scale,
    -- Demand on a scale that all items share, for the group aggregates.
    if(demand is not null and lifetime_mean > 0, least(demand / lifetime_mean, 10), null) as demand_index,
    if(units is not null and lifetime_mean > 0, least(units / shift / lifetime_mean, 10), null) as units_index
from means
