-- One row per item with an ensemble: what its learners and their combination cost on its training rows.
select item, unnest(decomposition)
from item_models
where decomposition is not null
