-- One row per item: its cluster and its own model, if it has one.
select item_clusters.*, own_models.* exclude (item) replace (coalesce(fitted_on, {{ fitted_on }}) as fitted_on)
from item_clusters
left join (from own_models where model is not null) as own_models using (item)
