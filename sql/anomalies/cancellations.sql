-- One row per item and period that a cancellation changes. Where returns exceed a period's sales, they take back the latest order that has enough left.
{% import "macros/sums.sql" as sums %}
with recursive returns as materialized (
    select
        cancelled.item,
        cancelled.t,
        -cancelled.demand as excess,
        cancelled.returned,
        list({'t': ordered.t, 'units': ordered.demand} order by ordered.t desc) as orders,
        row_number() over (partition by cancelled.item order by cancelled.t) as turn
    from (from periods where demand < 0 and t <= 0) as cancelled
    inner join periods as ordered
        on cancelled.item = ordered.item and ordered.t between cancelled.t - {{ frequency.long }} and cancelled.t - 1
    where ordered.demand >= -cancelled.demand
    group by cancelled.item, cancelled.t, cancelled.demand, cancelled.returned
),

-- An item's returns take their turns in order of time, so that no unit is taken back twice.
turns as (
    select item, 0::bigint as turn, []::struct(t integer, ordered_t integer, units double)[] as matches
    from returns
    where turn = 1
    union all
    select
        item,
        turn,
        if(chosen is null, matches, list_append(matches, {
            't': t, 'ordered_t': chosen.t, 'units': if(chosen.units >= returned, returned, excess)
        }))
    from (
        select returns.*, matches, list_filter(
            list_transform(orders, lambda sale: {
                't': sale.t,
                'units': sale.units - coalesce(list_sum([match.units for match in matches if match.ordered_t = sale.t]), 0)
            }),
            lambda sale: sale.units >= excess
        )[1] as chosen
        from turns
        inner join returns on turns.item = returns.item and turns.turn + 1 = returns.turn
    )
),

matched as materialized (
    select item, unnest(matches, recursive := true)
    from (select item, arg_max(matches, turn) as matches from turns group by item)
)

select item, t, {{ sums.exact("change") }} as change
from (select item, t, units as change from matched union all select item, ordered_t, -units from matched)
group by item, t
