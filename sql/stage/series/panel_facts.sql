-- One row: what the data has, which decides the steps and features that are worth their time.
select
    (select -min(t) from calendar) as history,
    exists (from series where capped) as has_stockouts,
{% if covariates.known %}
    exists (from unplanned_periods where greatest({{ covariates.known }}) > 0) as has_unplanned_periods
{% else %}
    false as has_unplanned_periods
{% endif %}
