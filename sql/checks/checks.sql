-- One row per finding. Each check appends its own.
select
    null::varchar as finding,
    null::varchar as severity,
    null::bigint as count,
    null::varchar as examples,
    null::varchar as action
where false
