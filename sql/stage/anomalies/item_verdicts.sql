-- One row per item and period of history that the user has marked as real, as open, or as one to ignore.
{% import "macros/staging.sql" as macros %}
with ranges as (
    select
        item,
        lower(trim(verdict)) as verdict,
        {{ macros.slot(timeline.by_period) }} as first_t,
        {{ macros.slot(timeline.by_period, "coalesce(until, date)" if inputs.verdicts.has("until") else "date") }} as last_t
    from raw_verdicts
    inner join item_keys on {{ macros.belongs(inputs.verdicts, "raw_verdicts", "item_keys") }}
)

select item, t, min(verdict) as verdict
from ranges
inner join calendar on t between first_t and least(last_t, 0)
group by item, t
