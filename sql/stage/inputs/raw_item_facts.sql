-- One row per item in item_keys: what the items table says of it.
{% import "macros/staging.sql" as macros %}
{% set side = inputs.items %}
{% set fields = side.fields if side else () %}
{% set columns = fields | map(attribute="column") | list %}
select
    item_keys.item,
    item_keys.label,
    {% for key in inputs.keys %}
    item_keys.{{ key }},
    {% endfor %}
    {% for field in fields %}
    min(facts.{{ field }}) as {{ field }},
    {% endfor %}
    {% for field in inputs.attributes if field.column not in columns %}
    item_keys.{{ inputs.keys[loop.index0] }}::varchar as {{ field }},
    {% endfor %}
    {% for name, type in {
        "own_cluster": "varchar", "country": "varchar", "launch": "date", "last_date": "date", "alike": "varchar", "like_factor": "double"
    }.items() if name not in columns %}
    null::{{ type | sql }} as {{ name | sql }},
    {% endfor %}
    {% if inputs.links.place or inputs.links.kit %}
    item_keys.item in (select item from item_keys semi join supplying_keys using ({{ inputs.keys }})) as supplies,
    item_keys.item in (select item from item_keys semi join (from supplying_keys where has_no_till) using ({{ inputs.keys }})) as has_no_till,
    {% else %}
    false as supplies,
    false as has_no_till,
    {% endif %}
    {% if side %}
    count(facts.rowid) > 0 as described,
    {% if inputs.stocked_launches %}
    item_keys.item in (select item from item_keys semi join stocked_launches using ({{ inputs.keys }})) as listed,
    {% else %}
    described and {{ side.keys == inputs.keys }} as listed,
    {% endif %}
    {% else %}
    false as described,
    false as listed,
    {% endif %}
    false{% for field in fields %} or min(facts.{{ field }}) <> max(facts.{{ field }}){% endfor %} as conflict
from item_keys
{% if side %}
left join raw_items as facts on {{ macros.belongs(side, "facts", "item_keys") }}
{% endif %}
group by item_keys.item, item_keys.label{% for key in inputs.keys %}, item_keys.{{ key }}{% endfor %}
