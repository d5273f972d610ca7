-- One row per item, learner, loss and feature set. An item that failed anywhere is left out everywhere,
-- so that all of them are judged on the same items.
select
    item,
    learner,
    loss,
    method,
    calendar.date as cutoff,
    train_periods,
    test_periods,
    train_cost,
    test_cost
from cell_costs
inner join variants using (cell, feature_set)
inner join compared_items using (item)
inner join calendar on compared_items.cut = calendar.t
where item not in (select item from cell_costs where failure is not null)
