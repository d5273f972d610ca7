-- The rows of filled_slots for the telltale items, with known columns that no longer show which slots had a sale.
{% set known = covariates | selectattr("known") | list %}
with hidden as (
    select
        filled_slots.* replace (
{% for c in known %}
    {% set name = c.column | sql %}
            case
                when not {{ name }}_tells then {{ name }}
                -- In a backtest, the values after the origin also came with sales.
                when demand = 0 or (sparse and slot between 1 and {{ covariates.hindsight_until }}) then null
                else nullif({{ name }}, {{ name }}_void)
            end as {{ name }}{% if not loop.last %},{% endif %}

{% endfor %}
        ),
        telltale_items.* exclude (item)
    from filled_slots
    inner join telltale_items using (item)
)

select
    item,
    slot,
{% for c in known %}
    {% set name = c.column | sql %}
    case
        when not {{ name }}_tells then {{ name }}
        -- If sales are sparse, even a new value shows one. So it counts from the next period.
        when sparse then coalesce(if(slot > 0, {{ name }}, null), arg_max({{ name }}, slot) over earlier_periods)
        -- A rare gap in a value that keeps changing would show as a repeat, so it takes an older value.
        when slot <= {{ covariates.hindsight_until }} and {{ not timeline.summed }} and (lag({{ name }}) over past is distinct from lag({{ name }}, 2) over past)
            then coalesce({{ name }}, lag({{ name }}, 3) over past)
        else {{ name }}
    end as {{ name }},
{% endfor %}
    sparse
from hidden
window
    past as (partition by item order by slot),
    earlier_periods as (partition by item order by t range between unbounded preceding and 1 preceding)
