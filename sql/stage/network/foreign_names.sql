-- One row per place or component whose name is not of the type that the sales' key has.
select written
from (select unnest([label, source_label]) as written from {{ table | identifier }})
where written <> '' and try_cast(written as {{ key.type | sql }}) is null
