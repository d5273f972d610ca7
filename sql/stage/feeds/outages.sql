-- One row per feed and stretch of slots whose sales are incomplete: a silence that is no chance, closure or season, or a thin last slot.
{% set grain = timeline.grain.frequency %}
with limits as (
    select
        -- A chance of exp(-10), or about one in 20,000.
        10 as least_surprise,
        -- An item that falls silent on its own has more likely been dropped, so it gets less time than a store.
        {{ grain.outage }} as longest_outage, greatest(longest_outage // 4, 1) as longest_item_outage,
        -- But this many that fall silent at once share a cause.
        greatest(2, (select count(*) from sold_items) / 20) as many_items,
        -- The last slot is thin if it lacks about a day of a week, and that is an outlier among enough earlier changes.
        0.88 as thin_share, 6 as outlier_deviations, 5 as least_changes,
        -- One or two items can have a bad day.
        3 as least_items
),

stretches as (
    select
        kind,
        name,
        since,
        until,
        until - since + 1 as length,
        until = 0 as goes_on,
        count(*) as open_slots,
        if(kind = 'all', max(rows), 0) as zero_rows,
        sum(surprise) as surprise,
        count(last_year) >= count(*) / 2 as is_season
    from silences
    inner join slots using (slot)
    left join (select kind, name, slot + {{ grain.year }} as slot, true as last_year from silences) using (kind, name, slot)
    where not closed
    group by kind, name, since, until
),

judged as materialized (
    select
        stretches.*,
        length <= longest_outage as is_brief,
        kind = 'group' and goes_on and not is_brief as has_closed,
        -- A store that is back after weeks with no rows goes on from where it was. A longer gap is a time of year.
        {{ grain.days <= 7 }} and length <= {{ grain.long }} and since > {{ -2 * grain.long }} as was_pause,
        count(*) over (partition by kind, since) >= many_items as is_shared,
        case kind
            -- A lone item's zeros are real.
            when 'all' then zero_rows = 0 or zero_rows > 1 and is_brief and goes_on
            when 'group' then is_brief or has_closed or was_pause
            when 'item' then is_brief and is_shared or goes_on and length <= longest_item_outage
        end as is_outage
    from stretches
    cross join limits
    where surprise >= least_surprise and not is_season
),

-- The log ratio of all units to the median of the four slots before: for days, those of the same weekday.
changes as (
    select slot, ln(units / median(units) over earlier) as change
    from feed_slots
    where kind = 'all'
    window earlier as (partition by -slot % {{ 7 if grain.daily else 1 }} order by slot rows between 4 preceding and 1 preceding)
),

-- As it is, and less that of a year before, since sales fall after every Christmas.
falls as (
    select
        max(change) filter (slot = 0) as last_change,
        count(change) filter (slot < 0) as earlier_changes,
        median(abs(change)) filter (slot < 0) as median_deviation,
        quantile_disc(change, 0.01) filter (slot < 0) as first_percentile
    from (
        select false as is_adjusted, slot, change from changes
        union all
        select true, later.slot, later.change - earlier.change
        from changes as later
        inner join changes as earlier on later.slot = earlier.slot + {{ grain.year }}
    )
    group by is_adjusted
),

last_slot as (
    select
        bool_and(last_change < ln(thin_share)) as is_low,
        bool_or(
            earlier_changes >= least_changes and last_change < least(-outlier_deviations * median_deviation, first_percentile)
        ) as is_outlier,
        exists (from judged where is_outage and goes_on and not has_closed) as is_explained
    from falls
    cross join limits
    where (select count(*) from sold_items) >= least_items
)

select kind, name, since, until, open_slots, if(zero_rows > 0, 'zeros', 'no rows') as sign, has_closed from judged where is_outage
union all
select 'all', 'all items', 0, 0, 1, 'a fraction', false from last_slot where is_low and is_outlier and not is_explained
