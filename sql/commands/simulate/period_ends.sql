-- One row per policy: its lots, shelves and sales at the end of this period.
-- Transfers leave first. Where kits share a shelf, their customers come in an order that changes from period to period.
with placed as (
    select * exclude (fee) from placed_lots where placed = {{ period }}
),

lots as (
    select policy, list({'key': [item, arrives, placed], 'promised': promised, 'expires': expires, 'units': units}) as lots
    from (from held_lots union all by name from placed)
    group by policy
),

claims as (
    select policy, [0, -1 - item, source] as key, 1.0::double as units, placed.units as wanted, false as whole
    from placed
    inner join replayed_items using (item)
    where source is not null
    union all
    select policy, [turn, sellers.item, shelf], units, demand + coalesce(owed, 0), whole and shelf <> sellers.item
    from (
        select item, demand, whole, 1 + (md5_number_lower(concat(seed, ' ', date)) % 1000)::integer as turn
        from replayed_demand
        inner join items using (item)
        where period = {{ period }}
    ) as sellers
    inner join (select item as shelf, seller as item, units from draws semi join replayed_items using (item) where transfers = 0) using (item)
    cross join policies
    left join backlog using (policy, item)
),

ended as materialized (
    select policy, end_period({'period': {{ period }}, 'backorders': {{ stock.backorders }}, 'lots': lots, 'claims': claims}) as result
    from (select policy, list({'key': key, 'units': units, 'wanted': wanted, 'whole': whole}) as claims from claims group by policy)
    full join lots using (policy)
)

select policy, result.* from ended
