-- One row per feed and slot in which it is silent, with its surprise: minus the log of the chance of that (the surprisal).
-- A Poisson count is 0 with the chance exp(-rate), so the surprise is the rate. Those of several slots add up.
{% set stride = 7 if timeline.grain.frequency.daily else 1 %}
with limits as (
    select
        -- A feed has a rate only if it had rows in this share of the slots since its last eight began.
        0.6 as least_coverage,
        -- A feed that falls silent more often than once in this many slots is intermittent.
        15 as slots_per_gap,
        -- Its silences come in spells, so each slot of one counts as half an observation.
        0.5 as spell_weight,
        -- Far beyond any threshold, and small enough for a decimal, whose sums are exact.
        1000 as most_surprise
),

gaps as materialized (
    select kind, name, slot + 1 as since, lead(slot, 1, 1) over feed - 1 as until, count(*) over (partition by kind, name) as slots
    from feed_slots
    window feed as (partition by kind, name order by slot)
    qualify until >= since
),

-- Of the last eight slots with rows: for days, those of the same weekday.
moments as (
    select
        kind,
        name,
        slot as last_seen,
        -slot % {{ stride }} as weekday,
        count(*) over lately as seen,
        min(slot) over lately as first_seen,
{% for measure in ("sales", "units") %}
        -- The rate is the mean over the index of dispersion (variance / mean, at least 1), as sales come in batches.
        pow(avg({{ measure | sql }}) over lately, 2)
        / greatest(var_samp({{ measure | sql }}) over lately, avg({{ measure | sql }}) over lately, 1e-9) as rate_by_{{ measure | sql }},
{% endfor %}
    from feed_slots
    semi join gaps using (kind, name)
    window lately as (partition by kind, name, -slot % {{ stride }} order by slot rows 7 preceding)
),

-- A closed weekday is no silence. Nor is a part of the business silent when all of it is.
silent as (
    select *, -slot % {{ stride }} as weekday
    from (select *, unnest(range(since, until + 1))::integer as slot from gaps)
    left join (select slot, date from slot_dates) using (slot)
    where
        not exists (from closed_weekdays as shut where shut.weekday = isodow(date) - 1 and date >= shut.since)
        and (kind = 'all' or slot in (select slot from feed_slots where kind = 'all'))
),

rated as (
    select
        silent.*,
        seen > 1 as has_record,
        seen >= least_coverage * (since - first_seen) / {{ stride }} as is_current,
        if(has_record and is_current, greatest(rate_by_sales, rate_by_units)::float, 0) as rate
    from silent
    asof left join moments
        on silent.kind = moments.kind and silent.name = moments.name and silent.weekday = moments.weekday and since > last_seen
    cross join limits
),

-- For an intermittent feed, the chance of a silence is at least the share of its slots that were silent.
records as (
    select
        *,
        count(distinct since) filter (has_record) over feed > 1 + slots / slots_per_gap as is_intermittent,
        count(*) filter (has_record) over feed as silent_slots,
        if(is_intermittent, -spell_weight * ln(greatest(silent_slots, 1) / (silent_slots + slots)), most_surprise) as cap
    from rated
    cross join limits
    window feed as (partition by kind, name)
)

select kind, name, since, until, slot, least(rate, cap)::decimal(18, 3) as surprise
from records
