-- One row: what the data has, which decides the features that are worth building.
select
    (select -min(t) from calendar) as history,
    (select count(*) from items) as items,
    (select coalesce(sum(periods), 0) from items) as periods,
    (select bool_or(capped) from series where t <= 0) is true as stockouts,
    exists (from public_holidays) as holidays,
    {% if panel.known %}exists (from unplanned_periods where greatest({{ panel.known }}) > 0){% else %}false{% endif %} as unplanned
