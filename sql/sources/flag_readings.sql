-- One row per distinct text of a column: whether it says yes or no.
{% import "sources/text.sql" as text %}
with spellings as (
    {{ text.spellings(table, alias, words) }}
)

select
    written,
    missing,
    [case
        when plain in ({{ text.listed(words.YES) }}) or regexp_full_match(plain, '1([.,]0+)?') then true
        when plain in ({{ text.listed(words.NO) }}) or regexp_full_match(plain, '0([.,]0+)?') then false
    end] as readings
from spellings
