-- One row for `checks`.
select {{ finding | text }} as finding, 'warning' as severity, 1::bigint as count,
    {{ details | text }} as examples, {{ action | text }} as action
