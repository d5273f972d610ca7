-- One row per item with a stock figure that only its own customers take from, and future period: what should come onto its shelf. A later run sets that against the sales.
-- `supply` is the stock and the open orders, and `planned` is csrl's own order. `carries` says that units outlast a review.
{% import "macros/sums.sql" as sums %}
with supplied as (
    select
        item,
        -- An order with no date was most likely placed a whole number of reviews before this one.
        start + 1 + if(undated, arrival % review, arrives) as step,
        {{ sums.exact("units") }} as supply
    from lots
    inner join order_terms using (item, policy)
    group by all
)

select item, step, coalesce(supply, 0) as supply, order_quantity as planned, life > review and not perishes as carries
from (select item, life, review, perishes, unnest(range(start + 1, {{ panel.horizon + 1 }})) as step from order_terms anti join (from draws where seller <> item) using (item))
left join supplied using (item, step)
left join planned_orders using (item, step)
