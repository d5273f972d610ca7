-- One row: what `csrl run` prints about its results.
select
    count(distinct item) as items,
    coalesce(sum(expected), 0) as units,
    coalesce(sum(quantity), 0) as quantity,
    coalesce(sum(expected_cost), 0) as expected_cost,
    (select count(*) from checks where severity = 'warning') as warnings,
    (select count(*) from anomalies) as anomalies
from forecasts
