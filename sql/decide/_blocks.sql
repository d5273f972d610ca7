{# Hands the rows of a CTE `chosen`, which has the columns of order_terms, to a UDF in blocks, with their lots and
   forecasts. csrl_duck/decisions/position.py reads them. #}
{% macro asking(udf, season, block="item // 64", with_later_orders=false) -%}
{% set parts = {
    "lots": ("lots semi join chosen using (item, policy)", "[item, policy, arrives, expires, undated::integer, units, coalesce(promised, 0)]::double[]", "arrives expires units undated on_hand promised"),
    "sellers": ("sellers semi join chosen using (item)", "[item, seller]", "correlation seed whole units"),
    "periods": ("demands semi join chosen using (item)", "[item, seller, t]", "quantiles"),
    "delays": ("item_delays semi join chosen using (item)", "[item]", "delays"),
    "downstream": ("downstream semi join chosen using (item, policy)", "[item, policy, t]", "orders penalty review"),
} %}
{% if with_later_orders %}
{% set parts = dict(parts, later=("later_orders semi join chosen using (item)", "[item, placed, arrival, next_arrival]", "")) %}
{% endif %}
demands as (
    select *, item as seller from distributions union all by name from kit_distributions
),

term_blocks as (
    select {{ block | sql }} as block, list(keyed) as terms from (select [item, policy] as key, * from chosen) as keyed group by block
),

{% for name, (rows, key, fields) in parts.items() %}
{{ name | sql }}_blocks as (
    select {{ block | sql }} as block, list({'key': {{ key | sql }}{% for field in fields.split() %}, {{ field | text }}: {{ field | sql }}{% endfor %}}) as {{ name | sql }}
    from {{ rows | sql }}
    group by block
),

{% endfor %}
asked as materialized (
    select {{ udf | sql }}({'terms': terms, 'season': {{ season }}{% for name in parts %}, {{ name | text }}: {{ name | sql }}{% endfor %}}) as result
    from term_blocks
{% for name in parts %}
    left join {{ name | sql }}_blocks using (block)
{% endfor %}
)
{%- endmacro %}
