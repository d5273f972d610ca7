-- One row per feed and stretch of slots whose sales are incomplete: a silence that is no chance, closure or season, or a thin last slot.
-- A store's silence that outlasts any outage and has not ended is `lasting`: it has closed, unless the user says otherwise.
{% set grain = timeline.grain.frequency %}
with unexplained as (
    select
        kind,
        name,
        since,
        until,
        until - since + 1 as length,
        count(*) as open_slots,
        kind = 'all' and max(rows) > 0 as zeros,
        max(rows) as rows
    from silences
    inner join slots using (slot)
    left join (select kind, name, slot + {{ grain.year }} as slot, true as last_year from silences) using (kind, name, slot)
    where not closed
    group by kind, name, since, until
    having sum(surprise) >= 10 and count(last_year) < count(*) / 2
),

silent as materialized (
    select kind, name, since, until, open_slots, if(zeros, 'zeros', 'no rows') as sign,
        kind = 'group' and length > {{ grain.outage }} and until = 0 as lasting
    from unexplained
    qualify case
        when kind = 'all' and not zeros then true
        -- A store that is back after weeks with no rows goes on from where it was. A longer gap is a time of year.
        when length > {{ grain.outage }} then kind = 'group' and (until = 0 or since > {{ -2 * grain.long }} and length <= {{ grain.long }} and {{ grain.days <= 7 }})
        when kind = 'all' then until = 0 and rows > 1
        when kind = 'group' then true
        -- An item that falls silent on its own has more likely been dropped, so it gets less time.
        else count(*) over (partition by kind, since) >= greatest(2, (select count(*) from sold_items) / 20)
            or until = 0 and length <= {{ [grain.outage // 4, 1] | max }}
    end
),

changes as (
    select slot, sales, ln(units / median(units) over earlier) as plain
    from feed_slots
    where kind = 'all' and slot > {{ -3 * grain.year }}
    window earlier as (partition by -slot % {{ 7 if grain.daily else 1 }} order by slot rows between 4 preceding and 1 preceding)
),

-- The last slot's fall, on its own and beside that of a year before, against how much such changes usually vary.
falls as (
    select
        way,
        max(change) filter (slot = 0) as change,
        count(change) filter (slot < 0) as seen,
        median(abs(change)) filter (slot < 0) as usual,
        quantile_disc(change, 0.01) filter (slot < 0) as worst
    from (
        select slot, plain, plain - year_before.change as yearly
        from changes
        left join (select slot + {{ grain.year }} as slot, plain as change from changes) as year_before using (slot)
    ) unpivot (change for way in (plain, yearly))
    group by way
)

select * from silent
union all
select 'all', 'all items', 0, 0, 1, 'a fraction', false
from falls
where change is not null and not exists (from silent where until = 0 and not lasting) and (select count(*) from sold_items) > 2
having max(change) < ln(0.88) and bool_or(seen >= 5 and change < -6 * usual and change < worst)
