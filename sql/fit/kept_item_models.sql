-- One row per stored model that a refresh keeps: it is young enough, and was trained on today's costs.
select stored.item, stored.fitted_on, stored.model
from stored_item_models as stored
inner join item_costs using (item, fingerprint)
where stored.model is not null and {{ panel.origin }} - stored.fitted_on between 0 and {{ max_age }}
