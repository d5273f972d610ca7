-- One row per row of the verdicts that cannot be followed.
select concat_ws(' ', '"' || coalesce(verdict, '') || '"', 'on', coalesce(date::varchar, 'no date')) as example, 1 as count
from raw_verdicts
where coalesce(lower(trim(verdict)), '') not in ('real', 'ignore', 'open') or date is null
    {% if side.has("until") %}or until < date{% endif %}
