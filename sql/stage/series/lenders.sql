-- One row per item whose `like` names another: its whole key, or one part of it with the others as they are.
{% import "macros/staging.sql" as macros %}
{% from "stage/overrides/_respelt.sql" import respelt %}
with wanted as materialized (
    select *, {% for key in inputs.keys %}{{ respelt("given.alike", key) }} as alike_{{ loop.index }}, {% endfor %}

    from raw_item_facts as given
    where nullif(trim(alike), '') is not null
),

found as (
    select wanted.item, other.item as lender, wanted.like_factor from wanted inner join item_keys as other on trim(alike) = other.label
{% for key in inputs.keys %}
    union
    select wanted.item, other.item, wanted.like_factor
    from wanted
    inner join item_keys as other on {{ macros.typed_as("alike_" ~ loop.index, key, "other." ~ key.column) }}
    {% for same in inputs.keys if same != key %} and wanted.{{ same }} = other.{{ same }}{% endfor %}

{% endfor %}
)

select item, min(lender) as lender, coalesce(min(like_factor), 1) as factor
from found
where item <> lender and lender in (select item from sold_items)
group by item
