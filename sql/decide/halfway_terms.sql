-- One row per halfway position, as the table order_terms would have it.
{% from "macros/ordering.sql" import compared_terms %}
select order_terms.* replace (
    halfway.policy as policy,
    false as shares{% for name in compared_terms %},
    halfway.terms.{{ name | identifier }} as {{ name | identifier }}{% endfor %}

)
from halfway_positions as halfway
inner join order_terms using (item)
