-- One row per recomputed item outside the pilot. Its examples are made, used and dropped with its batch.
select item from recomputed_items anti join pilot_items using (item){% if rehearsed is defined %} limit 0{% endif %}
