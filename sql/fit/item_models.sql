-- One row per item: its cluster and its own model, if it has one. Stored, so that a refresh can use them again.
select
    item,
    item_clusters.cluster,
    coalesce(kept.fitted_on, if(own_fits.model is null, {{ shared_fitted_on }}, {{ panel.origin }})) as fitted_on,
    item_costs.fingerprint,
    coalesce(kept.model, own_fits.model) as model
from item_clusters
inner join item_costs using (item)
left join kept_item_models as kept using (item)
left join own_fits using (item)
