-- PostgreSQL: one publisher at a time for a schema, and no endless wait for a lock.
set local lock_timeout = {{ wait_milliseconds }};
set local standard_conforming_strings = on;
select pg_advisory_xact_lock(hashtext('csrl ' || {{ schema | text }}));
