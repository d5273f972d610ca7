-- One row per item and period that a cancellation changes. Where returns exceed a period's sales, they take back the latest order that has enough left.
{% import "macros/sums.sql" as sums %}
with recursive returns as materialized (
    select
        cancelled.item,
        cancelled.t,
        -cancelled.demand as excess,
        cancelled.returned,
        list_reverse_sort(list({'t': ordered.t, 'units': ordered.demand})) as orders,
        row_number() over (partition by cancelled.item order by cancelled.t) as turn
    from (from periods where demand < 0 and t <= 0) as cancelled
    inner join periods as ordered
        on cancelled.item = ordered.item and ordered.t between cancelled.t - {{ frequency.long }} and cancelled.t - 1
    where ordered.demand >= -cancelled.demand
    group by cancelled.item, cancelled.t, cancelled.demand, cancelled.returned
),

-- An item's returns take their turns in order of time, so that no unit is taken back twice. `taken` is of recent orders.
turns as (
    select item, 0::bigint as turn, null::integer as t, null::integer as ordered_t, null::double as units,
        []::struct(t integer, units double)[] as taken
    from returns
    where turn = 1
    union all
    select item, turn, t, chosen.t, if(chosen.units >= returned, returned, excess) as units, [
        earlier for earlier in list_append(taken, {'t': chosen.t, 'units': if(chosen.units >= returned, returned, excess)})
        if earlier.t > t - {{ frequency.long }}
    ]
    from (
        select returns.*, taken, list_filter(
            -- Each earlier return can have spoilt only one order.
            list_transform(orders[:len(taken) + 1], lambda sale: {
                't': sale.t,
                'units': sale.units - coalesce(list_sum([earlier.units for earlier in taken if earlier.t = sale.t]), 0)
            }),
            lambda sale: sale.units >= excess
        )[1] as chosen
        from turns
        inner join returns on turns.item = returns.item and turns.turn + 1 = returns.turn
    )
),

matched as materialized (
    select item, t, ordered_t, units from turns where ordered_t is not null
)

select item, t, {{ sums.exact("change") }} as change
from (select item, t, units as change from matched union all select item, ordered_t, -units from matched)
group by item, t
