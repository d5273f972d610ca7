-- PostgreSQL: one row per column of each table or view in the schema; one row of NULLs if the schema is empty.
select
    relname::text,
    coalesce(obj_description(pg_class.oid, 'pg_class'), ''),
    attname::text,
    format_type(atttypid, atttypmod)
from pg_namespace
left join pg_class on relnamespace = pg_namespace.oid
left join pg_attribute on attrelid = pg_class.oid and attnum > 0 and not attisdropped
where nspname = {{ schema | text }}
