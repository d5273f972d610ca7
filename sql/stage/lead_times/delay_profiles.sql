-- One row per profile, and one for each supplier as a whole, whose profile is -1: its delays in periods, and its lead time in days.
-- An order counts once, however many lines it has. One that came in parts is shared among them by their units.
with lines as (
    from deliveries
    where fault is null
    -- An open order may be listed among the receipts too.
    qualify line is not null or not bool_or(line is not null and is_open) over (partition by shipper, ordered)
),

parts as (
    select shipper, coalesce(item, -1) as item, ordered, promise, lateness, is_open, sum(quantity::decimal(38, 9)) as units
    from lines
    group by all
),

shared as (
    select
        *,
        units::double / sum(units) over (partition by shipper, ordered)::double as share_of_supplier,
        units::double / sum(units) over (partition by shipper, ordered, item)::double as share_of_item
    from parts
),

records as (
    select
        shipper,
        list({
            'key': [item, lateness, is_open::integer, ordered - date '2000-01-01', promise - date '2000-01-01']::integer[],
            'is_open': is_open, 'share_of_supplier': share_of_supplier, 'share_of_item': share_of_item
        }) as deliveries
    from shared
    group by shipper
),

profiles as (
    select shipper, profile, promised, spread from item_profiles where item = profile
    union all
    select shipper, -1, quantile_disc(promised, 0.5), quantile_disc(spread, 0.5) from item_profiles group by shipper
),

learnt as materialized (
    select shipper, learn_delays({'deliveries': deliveries, 'profiles': listed, 'period': {{ frequency.mean_days }}::double}) as result
    from (select shipper, list({'key': [profile], 'promised': promised, 'spread': spread}) as listed from profiles group by shipper)
    left join records using (shipper)
),

counts as (
    select
        shipper,
        if(grouping(item) = 1, -1, item) as profile,
        count(distinct ordered) filter (not is_open) as received,
        count(distinct ordered) filter (is_open) as still_open
    from lines
    group by grouping sets ((shipper), (shipper, item))
)

select * replace (coalesce(received, 0) as received, coalesce(still_open, 0) as still_open)
from (select shipper, unnest(result.profiles, recursive := true) from learnt)
inner join profiles using (shipper, profile)
left join counts using (shipper, profile)
