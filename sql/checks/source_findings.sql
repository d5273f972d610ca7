-- One row per finding in the sources that is not in `checks` yet. A file that serves two sections is reported once.
with found as (
    from source_checks
    qualify row_number() over (partition by regexp_replace(finding, '^[^:]*: ', ''), examples order by finding desc) = 1
)

from found
where not exists (
    from checks
    where found.examples = checks.examples and regexp_replace(found.finding, '^[^:]*: ', '') = regexp_replace(checks.finding, '^[^:]*: ', '')
)
