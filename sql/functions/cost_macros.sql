-- The scalar cost macros of a connection, which are linear unless told otherwise.
{% import "macros/cost_family.sql" as family %}
{{ family.define("temp macro", "csrl_", losses, "llc", 1, 1, 1) }}
