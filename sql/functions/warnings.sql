-- One row per finding that the caller of a function should hear of.
-- Shared dates are normal in a table of transactions, but are also all that shows of a forgotten key.
{% set shared = "Rows that share an item and date" | text %}
select
    finding,
    count,
    examples,
    action || case when finding = {{ shared }} then ' If they are separate series, name every key.' else '' end
from checks
where severity = 'warning' or finding = {{ shared }}
order by all
