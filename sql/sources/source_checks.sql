-- One row: something that was left out or assumed in reading a source.
select
    {{ finding | text }} as finding,
    {{ severity | text }} as severity,
    {{ count }}::bigint as count,
    {{ examples | text }} as examples,
    {{ action | text }} as action
