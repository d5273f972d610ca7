-- One row per item that the current and the previous run both forecast for some date.
{% import "store/views/_rows.sql" as rows with context %}
with previous as (
    from csrl_store.forecasts where run_id = ({% include "store/views/_previous_run.sql" %})
),

compared as (
    select
        latest.run_id, item, previous.run_id as previous_run_id,
        count(*) as periods,
        sum(previous.quantity order by date) as previous_quantity,
        sum(latest.quantity order by date) as quantity
    from {{ rows.stored("forecasts") }} as latest
    join previous using (item, date)
    group by all
),

explained as (
    select 1 as side, * from {{ rows.stored("explanations") }}
    union all
    select -1 as side, * from csrl_store.explanations where run_id = ({% include "store/views/_previous_run.sql" %})
),

-- A plan's units also move with the level, and with each new estimate of its effect. That is not the plan's doing.
same_plans as (
    select distinct item, date, driver
    from (select item, date, unnest(plans) as driver, unnest(plan_values) as planned from explained)
    group by item, date, driver, planned
    having count(*) = 2
),

moves as (
    select item, cause as driver, round(sum(side * units), 2) as moved
    from (
        select item, side, units, case when same_plans.item is null then driver else 'level' end as cause
        from (
            select item, date, side, unnest(drivers) as driver, unnest(units) as units
            from (from explained qualify count(*) over (partition by item, date) = 2)
        )
        left join same_plans using (item, date, driver)
    )
    group by item, cause
    having moved <> 0
),

order_moves as (
    select
        item,
        min(order_quantity - previous_quantity) as order_change,
        string_agg(cause || printf(' %+.2f', units), ', ' order by abs(units) desc, cause) as order_causes
    from {{ rows.stored("order_changes") }}
    group by item
),

causes as (
    select
        item,
        first(driver order by abs(moved) desc, driver) as driver,
        first(moved order by abs(moved) desc, driver) as driver_change,
        string_agg(driver || printf(' %+.2f', moved), ', ' order by abs(moved) desc, driver) as drivers
    from moves
    group by item
)

select
    *,
    quantity - previous_quantity as change,
    (quantity - previous_quantity) / nullif(previous_quantity, 0) as relative_change,
    rank() over (order by abs(quantity - previous_quantity) desc) as rank
from compared
left join causes using (item)
left join order_moves using (item)
