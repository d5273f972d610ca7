{# Hands the rows of a CTE `chosen`, which has the columns of order_terms, to a UDF in blocks, with their lots and
   forecasts. csrl_duck/decisions/position.py reads them. #}
{% macro asking(udf, season, with_later_orders=false) -%}
term_blocks as (
    select item // 64 as block, list(keyed) as terms
    from (select [item, policy] as key, * from chosen inner join item_correlations using (item)) as keyed
    group by block
),

lot_blocks as (
    select item // 64 as block, list({
        'key': [item, policy, arrives, expires, undated::integer, units]::double[],
        'arrives': arrives, 'expires': expires, 'units': units, 'undated': undated, 'on_hand': on_hand
    }) as lots
    from lots
    semi join chosen using (item, policy)
    group by block
),

period_blocks as (
    select item // 64 as block, list({'key': [item, t], 'quantiles': quantiles}) as periods
    from distributions
    semi join chosen using (item)
    group by block
),

{% if with_later_orders %}
later_blocks as (
    select item // 64 as block, list({'key': [item, placed, arrival, next_arrival]}) as later
    from later_orders
    semi join chosen using (item)
    group by block
),

{% endif %}
asked as materialized (
    select {{ udf | sql }}({
        'terms': terms, 'lots': lots, 'periods': periods, 'season': {{ season }}{% if with_later_orders %}, 'later': later{% endif %}

    }) as result
    from term_blocks
    inner join lot_blocks using (block)
    inner join period_blocks using (block)
{% if with_later_orders %}
    inner join later_blocks using (block)
{% endif %}
)
{%- endmacro %}
