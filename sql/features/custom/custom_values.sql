-- One row per item and period: each feature of [features.custom], from the item's periods up to that one.
{% from "macros/custom.sql" import windows %}
{% set custom = custom if custom is defined else panel.custom %}
with staged as (
    select *, not capped as available
    from series
    inner join calendar using (t)
    inner join items using (item)
    inner join item_keys using (item)
),

-- The user's own names, which may well include `item` or `t`.
periods as (
    select
        staged.item as "csrl item",
        staged.t as "csrl t",
        {% for column in custom.columns %}
        staged.{{ column }} as {{ column.name | identifier }},
        {% endfor %}
    from staged
),

worked_out as (
    select
        "csrl item",
        "csrl t",
        {% for feature in custom.expressions %}
        (
            {{ feature.sql | sql }}
        )::double as "csrl {{ loop.index0 }}",
        {% endfor %}
    from periods
    {{ windows(custom) }}
)

select
    "csrl item" as item,
    "csrl t" as t,
    -- A division by zero gives no value, rather than an infinite one.
    {% for feature in custom.expressions %}
    case when isfinite("csrl {{ loop.index0 }}") then "csrl {{ loop.index0 }}" end as custom_{{ loop.index0 }},
    {% endfor %}
from worked_out
