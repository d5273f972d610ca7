-- One row per finding. It starts with what was found in reading the sources, and each check appends its own.
select
    null::varchar as finding,
    null::varchar as severity,
    null::bigint as count,
    null::varchar as examples,
    null::varchar as action
where false
{% if sources %}
union all by name
from source_checks
{% endif %}
