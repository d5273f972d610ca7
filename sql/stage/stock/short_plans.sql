-- One row per table of plans that ends before the last period that the orders need.
-- A list of changes or events has rows for few dates, and need have none ahead.
{% import "macros/staging.sql" as macros %}
with dates as (
{% for section, table in tables.items() %}
    select distinct {{ section | text }} as section, date, {{ macros.slot(timeline) }} as slot
    from {{ table | identifier }}
    {{ "" | sql if loop.last else "union all" | sql }}
{% endfor %}
),

needed as (
    select max(slot) as last_slot, max(date) as last_date from slots where not closed
)

select section, max(date) as planned_until, last_date as needed_until
from dates
cross join needed
group by section, last_slot, last_date
having max(slot) < last_slot
    and (section = 'sales.known' or count(distinct slot) > 0.6 * (max(slot) - min(slot) + 1) and count(distinct slot) > last_slot + 7)
order by section
