-- One row per scenario, over its items and the horizon.
{% import "store/views/_rows.sql" as rows with context %}
select
    scenario,
    count(distinct item) as items,
    round(sum(expected), 1) as expected,
    round(sum(expected_change), 1) as change,
    bool_or(unseen) as unseen
from {{ rows.stored("scenarios") }}
group by scenario
order by scenario
