-- One row per distinct row of a side table, with the user's names for its columns.
select distinct {% for field in fields %}given.{{ field }} as {{ field.name | identifier }}, {% endfor %}

from {{ rows | identifier }} as given
order by all
