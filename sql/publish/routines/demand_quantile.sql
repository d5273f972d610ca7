-- PostgreSQL: the unrounded quantile at any level.
{% import "publish/routines/_distribution.sql" as rows with context %}
select case
    when level <= {{ levels[0] | string | sql }} then quantiles[1]
    when level >= {{ levels[-1] | string | sql }} then quantiles[{{ levels | length }}]
    else quantiles[at] + (quantiles[at + 1] - quantiles[at]) * (level - stored[at]) / (stored[at + 1] - stored[at])
end
from (select {{ rows.stored_levels() }} as stored, width_bucket(level, {{ rows.stored_levels() }}) as at) as found
where case when level between 0 and 1 then true else {{ postgres_schema | identifier }}.refuse('demand_quantile: level is ' || level || ', and must be between 0 and 1.') end
