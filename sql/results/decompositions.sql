-- One row per validation item with an ensemble: what its members and their combination cost on the held-out periods.
select item, rows, member_cost, ensemble_cost, ambiguity
from own_fits
where member_cost is not null
{% if reusing %}
union all by name
select * from stored_decompositions semi join kept_item_models using (item)
{% endif %}
