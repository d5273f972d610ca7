-- One row: how many items there are, how many were scored, and how many failed, with one of the failures.
select
    (select count(*) from items) as known,
    (select count(distinct item) from comparison_costs) as scored,
    count(distinct item) as failed,
    min(label || ': ' || failure) as failure
from cell_costs
inner join item_keys using (item)
where failure is not null
