-- One row per item that resumes from its stored state: its history up to that is unchanged, and it is not fitted again.
{% if resuming %}
select item
from item_digests
semi join stored_settled_items using (item, digest)
{% if own_models %}
anti join own_items using (item)
{% endif %}
{% else %}
select item from items limit 0
{% endif %}
