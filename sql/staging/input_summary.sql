-- One row.
select count(demand) as rows, count(distinct item) as items, min(date) as first_date, {{ panel.origin }} as last_date,
    md5(sum(hash(series))::varchar) as digest
from series join calendar using (t)
