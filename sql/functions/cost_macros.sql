-- The scalar cost macros, for any loss. Each is NULL if a quantity, an actual or a cost is.
{% import "macros/cost.sql" as cost %}
{% set shape = {"s": "s" | sql, "t": "t" | sql, "delta": "delta" | sql} %}
{% set options = "loss := 'llc', s := 1, t := 1, delta := 1" | sql %}
{% set advice = "Choose from: " ~ losses | join(", ") ~ "." %}
{% for side, price in [("overstock", "over_cost"), ("shortage", "under_cost")] %}
create or replace temp macro {{ ("csrl_" ~ side ~ "_cost") | identifier }}(
    quantity, actual, {{ price | identifier }}, {{ options }}
) as
case loss
    {% for loss in losses %}
    when {{ loss | text }} then {{ cost[side]("quantity", "actual", price, loss, shape) }}
    {% endfor %}
    else error(concat('loss: ''', loss, ''' is unknown. ', {{ advice | text }}))
end;
{% endfor %}

create or replace temp macro csrl_cost(quantity, actual, over_cost, under_cost, {{ options }}) as
csrl_overstock_cost(quantity, actual, over_cost, loss := loss, s := s, t := t, delta := delta)
+ csrl_shortage_cost(quantity, actual, under_cost, loss := loss, s := s, t := t, delta := delta);

create or replace temp macro csrl_service_level(over_cost, under_cost) as
under_cost::double / (over_cost::double + under_cost::double);
