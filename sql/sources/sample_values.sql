-- One row per cell of the sample, once for each role that it is tried in, so that all columns are parsed together.
select value as _date, value as _number, value as _flag
from (select unnest([*columns(*)]) as value from source_sample)
