-- Macros on one row of csrl.distributions or csrl.total_distributions, under the current run's loss.
{% import "macros/distribution.sql" as distribution %}
{% macro with_costs(name) -%}
    case when over_cost <= 0 or under_cost <= 0 then error('{{ name | sql }}: costs must be above 0.') else {{ caller() }} end
{%- endmacro %}
create or replace macro csrl.demand_quantile(quantiles, level) as case
    when level < 0 or level > 1 then error('demand_quantile: level is ' || level || ', and must be between 0 and 1.')
    else {{ distribution.quantile_at("quantiles", "level") }}
end;
comment on macro csrl.demand_quantile is 'The unrounded quantile of demand at any level.';

create or replace macro csrl.best_quantity(quantiles, whole, over_cost, under_cost) as
{% call with_costs("best_quantity") %}
    {{ distribution.best_quantity("quantiles", "whole", "over_cost", "under_cost", shape.loss, shape) }}
{% endcall %};
comment on macro csrl.best_quantity is 'The quantity with the least expected cost.';

create or replace macro csrl.expected_cost(quantiles, whole, quantity, over_cost, under_cost) as
{% call with_costs("expected_cost") %}
    {{ distribution.expected_cost("quantiles", "whole", "quantity", "over_cost", "under_cost", shape.score, shape) }}
{% endcall %};
comment on macro csrl.expected_cost is 'The expected cost of overstock and shortage at any quantity.';
