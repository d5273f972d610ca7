-- PostgreSQL: one row per function in the schema.
select
    proname::text,
    pg_get_function_identity_arguments(pg_proc.oid),
    coalesce(obj_description(pg_proc.oid, 'pg_proc'), '') as comment,
    pg_has_role(proowner, 'usage') as is_owned
from pg_proc
join pg_namespace on pronamespace = pg_namespace.oid
where nspname = {{ schema | text }}
