-- One row per row of the suppliers' or the places' table, or one with no name if their terms are constants.
{% import "macros/staging.sql" as macros %}
{% import "macros/units.sql" as units %}
with given as (
    select
        {{ macros.key_text(fields.supplier) if fields else none }}::varchar as label,
{% for name in settings.allowed %}
        ({{ units.in_periods(name, fields.get(name, settings[name]), periods_per_unit) }})::double as {{ name | sql }},
{% endfor %}
{% for name in ("order_days", "delivery_days") %}
        {{ fields[name] if name in fields else (settings[name] and settings[name] | text) or none }}::varchar
            as written_{{ name | sql }},
{% endfor %}
{% if fields %}
    from raw_suppliers
{% endif %}
)

select given.*, {{ macros.squeezed("label") }} as folded, ordering.bits as order_days, delivering.bits as delivery_days
from given
left join weekday_lists as ordering on written_order_days = ordering.written
left join weekday_lists as delivering on written_delivery_days = delivering.written
