-- Moves the edges of a table's band to other levels.
{% import "macros/distribution.sql" as distribution %}
{% import "store/views/_rows.sql" as rows %}
update {{ table | identifier }} as forecasts set
{% for name, level in edges.items() %}
    {{ name | identifier }} = {{ rows.rounded(distribution.quantile_at("forecasts.quantiles", "'%r'::double" % level)) }}
    {%- if not loop.last %},{% endif %}

{% endfor %}
from items
where items.item = forecasts.item
