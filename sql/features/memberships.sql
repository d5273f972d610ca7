-- One row per item and grouping: the group that it belongs to.
select item, grouping_id, group_number
from ({% include "features/_groups.sql" %})
inner join group_names using (grouping_id, value)
