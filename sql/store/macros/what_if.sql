-- The what-ifs, as macros of a results database.
{% set costs = "over_cost := null, under_cost := null, over_factor := null, under_factor := null, service_level := null" | sql %}
create or replace macro csrl.what_if({{ costs }}, database := null) as table
{% include "store/what_if/what_if.sql" %};
comment on macro table csrl.what_if is 'The best quantity for each item and period at other costs, or at a service level, beside today''s.';

create or replace macro csrl.what_if_totals({{ costs }}, periods := null, database := null) as table
{% include "store/what_if/what_if_totals.sql" %};
comment on macro table csrl.what_if_totals is 'The best quantity for each item over several periods together, at other costs or a service level, beside today''s.';

create or replace macro csrl.what_if_price(factor := null, item_keys := null, first_date := null, last_date := null, database := null) as table
{% include "store/what_if/what_if_price.sql" %};
comment on macro table csrl.what_if_price is 'Demand, the best quantity, revenue and margin for each item and period at other prices, beside today''s.';
