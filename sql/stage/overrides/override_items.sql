-- One row per override and item that it names. An empty cell names every value.
{% import "macros/staging.sql" as macros %}
with facts as materialized (
    from raw_item_facts semi join (from items where state not in ('unlisted', 'supplying')) using (item)
)

select override, item
from overrides
cross join facts
where true{% for field in chosen %} and overrides.{{ field }} is null{% endfor %}

{# Each override joins by the first cell that it fills, so that no pair is tried that cannot match. #}
{% for field in chosen %}
union all
select override, item
from overrides
inner join facts on {{ macros.typed_as("overrides." ~ field.column, field, "facts." ~ field.column) }}
where true
    {% set place = loop.index %}
    {% for other in chosen if other != field %}
    and (overrides.{{ other }} is null
        {% if loop.index >= place %} or {{ macros.typed_as("overrides." ~ other.column, other, "facts." ~ other.column) }}{% endif %})
    {% endfor %}
{% endfor %}
