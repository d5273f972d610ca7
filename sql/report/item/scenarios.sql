-- One row per detailed item and scenario that changes it, over the horizon.
{% import "store/views/_rows.sql" as rows with context %}
select
    place, scenario, round(sum(expected), 1) as expected, round(sum(expected_change), 1) as change,
    bool_or(unseen) as unseen
from {{ rows.stored("scenarios") }}
inner join detailed_items using (item)
group by place, scenario
order by place, scenario
