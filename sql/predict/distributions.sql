-- One row per item and future period, up to its horizon: the quantiles of its demand, after any override.
{% import "macros/distribution.sql" as distribution %}
{% from "predict/_altered.sql" import altered %}
with own as not materialized (
    select item, t, quantiles from unaltered_distributions inner join item_horizons using (item) where t <= horizon
)

{% if config.overrides %}
select item, t, {{ distribution.shortened("quantiles") }} as quantiles
from (select item, t, {{ altered("quantiles") }} as quantiles from own inner join override_changes using (item, t))
union all
select * from own anti join override_changes using (item, t)
{% else %}
select * from own
{% endif %}
