{# A model's rows, from the tables that hold it. fit/loaded_models.sql reads them. #}
{% macro parts(schema) %}
select name as csrl_part, null::integer as item, model as csrl_model, null::varchar as csrl_details
from {{ schema | sql }}shared_models

union all

select 'item ' || label, item, model, struct_pack(cluster, fitted_on, over_cost, under_cost, features, decomposition)::varchar
from {{ schema | sql }}item_models
join {{ schema | sql }}item_keys using (item)
{% endmacro %}
