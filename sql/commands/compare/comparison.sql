-- One row per learner, loss and feature set: the mean (ADC) and median (MDC) over items of their average costs.
select
    learner,
    loss,
    method,
    {{ config.compare.protocol | text }} as protocol,
    count(*) as items,
    avg(train_cost order by item) as train_adc,
    avg(test_cost order by item) as test_adc,
    median(test_cost) as test_mdc,
    avg(features) as mean_features
from comparison_costs
inner join comparison_sizes using (item, method)
inner join variants using (learner, loss, method)
group by cell, feature_set, learner, loss, method
order by cell, feature_set
