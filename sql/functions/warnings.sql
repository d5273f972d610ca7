-- One row per finding that the caller of a function should hear of.
select finding, count, examples, action
from checks
where severity = 'warning'
order by all
