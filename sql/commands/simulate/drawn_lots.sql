-- One row per policy, item and lot: what the period's demand takes from it.
-- The oldest units are sold first, and units owed come before new demand.
with shelved as (
    select
        held_lots.*,
        demand,
        if(arrives <= {{ period }}, greatest(units, 0), 0) as on_shelf,
        sum(on_shelf) over oldest_first as up_to_it,
        sum(on_shelf) over whole_shelf as in_all,
        coalesce(demand, 0) - min(units) over whole_shelf as wanted
    from held_lots
    left join (from replayed_demand where period = {{ period }}) using (item)
    window
        oldest_first as (partition by policy, item order by arrives, placed),
        whole_shelf as (
            partition by policy, item order by arrives, placed rows between unbounded preceding and unbounded following
        )
)

select
    *,
    least(on_shelf, greatest(wanted + on_shelf - up_to_it, 0)) as taken,
    if({{ stock.backorders }}, round(greatest(wanted - in_all, 0), 9), 0) as owed,
    if(expires <= {{ period }}, on_shelf - taken, 0) as waste
from shelved
