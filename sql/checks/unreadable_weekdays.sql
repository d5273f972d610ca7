-- One row per supplier and list of days that cannot be read.
{% for name in ("order_days", "delivery_days") %}
select format('{} for {}', written_{{ name | sql }}, label) as example, 1 as count
from {{ table | identifier }}
where trim(written_{{ name | sql }}) <> '' and {{ name | sql }} is null
{{ "" | sql if loop.last else "union all" | sql }}
{% endfor %}
