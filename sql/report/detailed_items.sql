-- One row per item that gets charts: the first of the list, for as long as their whole histories fit.
with first_items as (
    select item, place, whole from listed_items where place < {{ most }}
),

histories as (
    select item, count(*) as periods from csrl_store.actuals semi join first_items using (item) group by item
)

select item, place, whole
from first_items
left join histories using (item)
-- A future period has about twenty figures, and a past one has one.
qualify place = 0 or sum(coalesce(periods, 0) + 20 * {{ run.horizon }}) over (order by place) <= {{ figures }}
