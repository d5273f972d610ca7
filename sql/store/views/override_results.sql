-- One row per override, and per line of an order that a planner has edited.
{% import "macros/cost.sql" as cost %}
{% set shape = {"s": "s" | sql, "t": "t" | sql, "delta": "delta" | sql} %}
-- An override's items and periods each count by their last live forecast.
with overridden as (
    select
        run_id, override, date as first_date, date as last_date, 1 as periods, quantity, model_quantity, over_cost, under_cost,
        case when not actuals.capped then actuals.demand end as actual,
        actual as needed
    from csrl_store.live_forecasts
    left join csrl_store.actuals using (item, date)
    where override is not null
),

edits as (
    from csrl_store.order_log where status = 'issued' and issued_quantity <> proposed_quantity
),

-- An edit that empties the shelf would hide its own cost. So capped demand is estimated, as in features/item_levels.sql.
demands as (
    select
        item,
        date,
        case
            when demand is null then expected
            when not capped or expected is null then demand
            when demand = 0 then expected
            else (demand + expected + sqrt(pow(demand - expected, 2) + 8 / pi() * pow((high - low) / 2.56, 2))) / 2
        end as demand
    from csrl_store.actuals
    left join csrl_store.live_forecasts using (item, date)
    where item in (select item from edits)
),

-- An edit is judged once its review period is over, against what the order alone had to cover.
edited as (
    select
        edits.run_id,
        printf('Order %d, %s on %s: %.10g for %.10g', order_id, label, arrival_date::varchar, issued_quantity, proposed_quantity) as override,
        arrival_date as first_date,
        lasts_until as last_date,
        count(*) filter (where date >= arrival_date) as periods,
        issued_quantity as quantity,
        proposed_quantity as model_quantity,
        over_cost,
        under_cost,
        case when max(date) = lasts_until then sum(demand order by date) filter (where date >= arrival_date) end as actual,
        actual - greatest(on_hand + on_order - coalesce(sum(demand order by date) filter (where date < arrival_date), 0), 0) as needed
    from edits
    join csrl_store.item_keys using (item)
    left join demands on edits.item = demands.item and date > counted_on and date <= lasts_until
    group by edits.run_id, order_id, label, arrival_date, lasts_until, issued_quantity, proposed_quantity, over_cost, under_cost, on_hand, on_order
),

priced as (
    select
        changed.*,
{% for name in ("quantity", "model_quantity") %}
        case score
    {% for loss in losses %}
            when {{ loss | text }} then {{ cost.overstock(name, "needed", "over_cost", loss, shape) }}
                + {{ cost.shortage(name, "needed", "under_cost", loss, shape) }}
    {% endfor %}
        end as {{ name | sql }}_cost,
{% endfor %}
    from (from overridden union all from edited) as changed
    join csrl_store.runs using (run_id)
)

select
    max(run_id) as run_id, override, min(first_date) as first_date, max(last_date) as last_date,
    coalesce(sum(periods) filter (where quantity_cost is not null), 0) as periods,
    sum(actual + 0 * quantity_cost) as actual,
    sum(quantity + 0 * quantity_cost) as quantity,
    sum(model_quantity + 0 * quantity_cost) as model_quantity,
    sum(quantity_cost) as cost,
    sum(model_quantity_cost) as model_cost,
    sum(model_quantity_cost - quantity_cost) as saving
from priced
group by override
