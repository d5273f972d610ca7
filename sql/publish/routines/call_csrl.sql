-- PostgreSQL: raises PL/Python's errors again, without their traceback.
begin
    return query select * from {{ postgres_schema | identifier }}.call_python($1, $2, $3);
exception when others or query_canceled then
    raise using errcode = sqlstate, message = regexp_replace(sqlerrm, '^(plpy|spiexceptions)\.\w+: ', '');
end
