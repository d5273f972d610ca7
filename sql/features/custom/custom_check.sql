-- One row: in how many periods a user's feature has a value. Any error in the feature shows here.
select count(custom_0) as periods
from (
{% include "features/custom/custom_values.sql" %}

)
