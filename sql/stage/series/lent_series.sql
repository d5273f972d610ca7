-- One row per item and period before its own first: the history of the item that it is like, brought to its size.
{% import "macros/sums.sql" as sums %}
with borrowers as materialized (
    select
        lenders.*,
        if(own.periods > 0, own.first_t, greatest(own.first_t, 1)) as first_t,
        -- What the lender sold after it ended or stopped says nothing about its successor.
        least(lender.last_t, if(lender.state = 'stopped', last_sale, 0)) as until
    from lenders
    inner join items as own using (item)
    inner join items as lender on lenders.lender = lender.item
    inner join item_counts on lenders.lender = item_counts.item
    where own.lent
),

lent as materialized (
    select borrowers.item, series.* exclude (item) replace (if(t <= until, factor * demand, null) as demand)
    from borrowers
    inner join series on lender = series.item and t < first_t
),

-- The lent size counts for a few periods of the item's own, and so fades as those come in.
sizes as (
    select item, {{ sums.exact("demand") }} / count(*) as mean
    from (from lent where demand is not null qualify row_number() over (partition by item order by t desc) <= {{ frequency.medium }})
    group by item
),

corrections as (
    select item, ({{ frequency.short }} + {{ sums.exact("demand") }} / min(mean)) / ({{ frequency.short }} + count(*)) as correction
    from series
    inner join sizes using (item)
    where demand is not null and not capped and mean > 0
    group by item
)

select lent.* replace (demand * coalesce(correction, 1) as demand, true as lent)
from lent
left join corrections using (item)
