-- PostgreSQL: gives an empty table the columns that it is about to get. One that it no longer gets stays, as NULL.
{% set target %}{{ schema | identifier }}.{{ table | identifier }}{% endset %}
{% if not present %}
create table {{ target }} ();
{% endif %}
{% for name, type, column_comment in columns %}
{% if name not in present %}
alter table {{ target }} add column {{ name | identifier }} {{ type | sql }};
{% elif present[name] != type %}
alter table {{ target }} alter column {{ name | identifier }} type {{ type | sql }} using null;
{% endif %}
comment on column {{ target }}.{{ name | identifier }} is {{ column_comment | text }};
{% endfor %}
comment on table {{ target }} is {{ comment | text }};
