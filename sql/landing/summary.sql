-- One row: what `csrl run` prints about its results.
select
    count(distinct item) as items,
    coalesce(sum(expected), 0) as units,
    (select count(*) from checks where severity = 'warning') as warnings
from forecasts
