-- One row per item: its cluster and its own model, if it has one. That is new, or else kept from the earlier model.
with models as not materialized (
    select * from own_models
    union all by name
    select * exclude (cluster) from item_models anti join own_items using (item)
)

select item_clusters.*, models.* exclude (item) replace (coalesce(fitted_on, {{ fitted_on }}) as fitted_on)
from item_clusters
left join (from models where model is not null) as models using (item)
