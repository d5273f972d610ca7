-- Shows one of the user's tables under the name of their database file, too.
create schema if not exists {{ name | identifier }}.{{ schema | identifier }};
create view {{ name | identifier }}.{{ schema | identifier }}.{{ table | identifier }} as
from warehouse.{{ schema | identifier }}.{{ table | identifier }}
