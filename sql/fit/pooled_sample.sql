-- One row per example that the pooled models train on, with its features as a list.
{% import "macros/rows.sql" as rows %}
select [item, t, step] as key, weight, target as y, capped, {{ rows.features(features) }} as x
from examples
inner join pooled_keys using (item, t, step)
