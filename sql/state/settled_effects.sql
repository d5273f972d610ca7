-- One row per item with a state and period that a refresh can read: its rows of item_effects.
{% import "state/_state.sql" as state with context %}
select * replace (t + {{ since }} as t)
from item_effects
semi join item_digests using (item)
where t >= {{ state.first_read }}
