-- PostgreSQL: one row, with what installing PL/Python functions needs.
select
    current_setting('is_superuser')::boolean,
    exists (select from pg_available_extensions where name = 'plpython3u'),
    current_setting('server_version_num')::integer / 10000 as major
