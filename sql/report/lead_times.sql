-- One row per supplier whose deliveries may be late, the dearest first.
{% import "store/views/_rows.sql" as rows with context %}
select supplier, count, promised, mean, high, on_time, round(lateness_cost, 2) as lateness_cost
from {{ rows.stored("lead_times") }}
where item_key is null
order by lateness_cost desc nulls last, supplier
limit {{ most }}
