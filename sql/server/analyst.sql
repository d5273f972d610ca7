-- PostgreSQL: the role that clients use. It reads the results, calls the functions, and keeps its own tables in `public`.
{% set analyst = role | identifier %}
do $$ begin
    create role {{ analyst }} login;
    -- By default the superuser's new tables would go to the schema of its name, which the analyst reads.
    alter database {{ database | identifier }} set search_path = public, csrl;
    grant usage, create on schema public to {{ analyst }};
    grant usage on schema csrl to {{ analyst }};
    alter default privileges in schema csrl grant select on tables to {{ analyst }};
exception when duplicate_object then null;
end $$;

alter role {{ analyst }} password {{ password | text }};
