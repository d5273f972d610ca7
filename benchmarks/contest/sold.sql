-- One row per item and period on which forecasts can be judged: demand is known, and stock did not cap it.
with sampled as (
    select item
    from items
    where periods > 0
    qualify $sample_items is null or row_number() over (order by seed, item) <= $sample_items
)

select item, date, demand as actual
from series
inner join calendar using (t)
semi join sampled using (item)
where demand is not null and not capped
