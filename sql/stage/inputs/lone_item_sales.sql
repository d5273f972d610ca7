-- One row per row of a table that has no key column, with a key for its only item.
select {{ name | text }} as {{ key }}, *
from {{ rows | identifier }}
