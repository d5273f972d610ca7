-- One row per learner, loss and pair of feature sets: a one-sided paired t-test over the items' test costs.
with pairs (pair, method, baseline) as (
    values
{% for method, baseline in pairs %}
        ({{ loop.index }}, {{ method | text }}, {{ baseline | text }}),
{% endfor %}
),

savings as (
    select
        learner,
        loss,
        pair,
        pairs.method,
        baseline,
        item,
        other.test_cost as baseline_cost,
        other.test_cost - own.test_cost as saving
    from comparison_costs as own
    inner join comparison_costs as other using (item, learner, loss)
    inner join pairs on own.method = pairs.method and other.method = pairs.baseline
),

statistics as (
    select
        learner,
        loss,
        pair,
        method,
        baseline,
        avg(saving order by item) as mean_saving,
        -mean_saving / nullif(avg(baseline_cost order by item), 0) as change,
        mean_saving / nullif(stddev_samp(saving order by item) / sqrt(count(*)), 0) as t_statistic,
        count(*) - 1 as degrees_of_freedom
    from savings
    group by learner, loss, pair, method, baseline
),

tested as materialized (
    select *, upper_tail({'t': t_statistic, 'degrees': degrees_of_freedom}) as tail from statistics
)

select learner, loss, method, baseline, change, mean_saving, t_statistic, degrees_of_freedom, tail.chance as p_value
from tested
inner join variants using (learner, loss, method)
order by cell, pair
