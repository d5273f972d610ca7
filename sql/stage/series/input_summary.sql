-- One row: the size of the input that this origin uses, and a digest of it. Items count by their labels, since
-- their numbers depend on the items of later dates.
with hashes as (
    select sum(hash(item_keys.seed, t, demand, capped
        {%- for field in covariates.known + covariates.past %}, {{ field }}{% endfor %})) as part
    from series
    inner join item_keys using (item)

    union all

    select sum(hash(item_keys.label, state, last_t, over_cost, under_cost, own_cluster, code
        {%- for field in inputs.attributes %}, {{ field }}{% endfor %}))
    from items
    inner join countries using (country)
    inner join item_keys using (item)

    union all

    select sum(hash(item_keys.seed, t, actual)) from anomalies inner join item_keys using (item)

    union all

    select sum(hash(t, date, closed)) from calendar
)

select
    (select sum(rows) from sales_dates where date <= {{ timeline.last_day }})::bigint as rows,
    (select count(*) from items where periods > 0) as items,
    min(date) as first_date,
    max(date) as last_date,
    (select md5(sum(part)::varchar) from hashes) as digest
from sales_dates
where date <= {{ timeline.last_day }}
