-- One row per item that may not come in the promised period: equally likely delays, in ascending order.
select item, delays
from item_profiles
inner join delay_profiles using (shipper, profile)
where delays[1] <> 0 or delays[-1] <> 0
