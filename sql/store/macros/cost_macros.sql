-- The scalar cost macros of a results database, which charge as csrl.costs does unless told otherwise.
{% import "macros/cost_family.sql" as family %}
{{ family.define("macro", "csrl.", losses, shape.score, shape.s, shape.t, shape.delta) }}
comment on macro csrl.cost is 'What a quantity cost once demand was known.';
comment on macro csrl.overstock_cost is 'The cost of the units too many.';
comment on macro csrl.shortage_cost is 'The cost of the units too few.';
