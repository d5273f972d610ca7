-- The table item_models, from a model's rows. An item that is not in today's data is left out.
select item, csrl_model as model, unnest(cast_to_type(csrl_details, (
    select struct_pack(*columns(* exclude (item, model))) from ({% include "fit/no_models.sql" %})
)))
from {{ rows | identifier }}
inner join item_keys on csrl_part = 'item ' || label
order by item
