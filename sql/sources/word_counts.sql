-- One row: how many distinct numbers and words a column holds, and the share of its values that are words.
{% import "sources/text.sql" as text %}
select
    count(distinct written) filter (list_count(readings) > 0) as numbers,
    count(distinct written) filter (list_count(readings) = 0) as words,
    count_if(list_count(readings) = 0) / count(*) as share_of_words
from source_cells join {{ text.readings(alias) }} on written = {{ text.cell(alias) }}
-- A failed formula is a slip, however often it occurs.
where not missing and not regexp_full_match(trim(written), '#(ERROR|[A-Z/0]+[!?])')
