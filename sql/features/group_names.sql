-- One row per group of items: its number, which a refresh that resumes keeps. Grouping 0 is all items, 1 the clusters.
with known as (
    {{ ("select * from stored_group_names" if resuming else "select 0 as grouping_id, '' as value, 0 as group_number limit 0") | sql }}
)

select * from known
union all
select grouping_id, value, ((select count(*) from known) + row_number() over (order by grouping_id, value) - 1)::integer
from (select distinct grouping_id, value from ({% include "features/_groups.sql" %}))
anti join known using (grouping_id, value)
