-- One row per learner, loss and feature set of the comparison: a box plot of the items' test costs.
-- The whiskers reach the furthest items within one and a half boxes.
{% import "store/views/_rows.sql" as rows with context %}
with costs as (
    select learner, loss, method, test_cost, quantile_cont(test_cost, [0.25, 0.5, 0.75]) over alike as quartiles
    from {{ rows.stored("comparison_costs") }}
    where isfinite(test_cost)
    window alike as (partition by learner, loss, method)
)

select
    learner,
    loss,
    method,
    quartiles,
    min(test_cost) filter (test_cost >= quartiles[1] - 1.5 * (quartiles[3] - quartiles[1])) as low,
    max(test_cost) filter (test_cost <= quartiles[3] + 1.5 * (quartiles[3] - quartiles[1])) as high
from costs
group by learner, loss, method, quartiles
order by learner, loss, method
