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
-- A file that serves two sections is reported once.
from source_checks
qualify row_number() over (partition by regexp_replace(finding, '^[^:]*: ', ''), examples order by finding desc) = 1
{% endif %}
