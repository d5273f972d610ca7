-- One row per detailed item and future period: its forecast, with the ends of the 80% and 95% ranges.
{% import "store/views/_rows.sql" as rows with context %}
select
    place,
    date,
    round(columns(['quantity', 'expected']), 2),
    {% for name, level in {"lowest": 0.025, "low": 0.1, "high": 0.9, "highest": 0.975}.items() %}
    round({{ rows.rounded("quantiles[%d]" % (levels.index(level) + 1)) }}, 2) as {{ name | identifier }},
    {% endfor %}
    override,
    if(override is null, null, round(model_expected, 2)) as model_expected
from {{ rows.stored("forecasts") }}
inner join {{ rows.stored("distributions") }} using (item, date)
inner join detailed_items as items using (item)
order by place, date
