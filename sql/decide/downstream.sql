-- One row per policy, item that supplies other places, and period: their orders on each path, and the penalty for a shortfall.
{% if planned %}
select unnest(downstream, recursive := true) from network_plans
{% else %}
select 0 as item, 0 as policy, 0 as t, []::double[] as orders, []::double[] as penalty, 0 as review limit 0
{% endif %}
