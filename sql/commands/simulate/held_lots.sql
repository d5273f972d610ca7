-- One row per policy, item and lot that is left after this period, on the shelf or on its way.
{% from "macros/ordering.sql" import never %}
select policy, item, placed, arrives, expires, if(placed = {{ -never }}, -owed, round(units - taken - waste, 9)) as units, 0::double as fee
from drawn_lots
where placed = {{ -never }} or units - taken - waste > 1e-9
