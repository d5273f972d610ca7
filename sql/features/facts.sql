-- One row: what the data has, which decides the features that are worth building.
select
    (select -min(t) from calendar) as history,
    (select bool_or(capped) from series where t <= 0) is true as stockouts,
    (select bool_or(holidays > 0) from calendar) as holidays
