-- One row per item: its cluster and its own model, if it has one. Stored, so that a refresh can use them again.
with models as (
    select null::integer as item, null::date as fitted_on, null::blob as model
{% if own_models %}
    union all by name
    select item, if(model is null, null, {{ panel.origin }}) as fitted_on, model from own_fits
{% endif %}
{% if reusing %}
    union all by name
    from kept_item_models
{% endif %}
)

select item, cluster, coalesce(fitted_on, {{ fitted_on }}) as fitted_on, fingerprint, model
from item_clusters
inner join item_costs using (item)
left join models using (item)
