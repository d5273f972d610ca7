-- One row per item and feature of its own model.
select item, name as feature, rank, score, role, description
from (select item, unnest(features, recursive := true) from item_models)
inner join features using (position)
