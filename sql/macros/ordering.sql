{# A period that no look ahead reaches. #}
{% set never = 1000000 %}
{# Weekdays are bits of a number, with Monday the lowest. #}
{% set every_day = 127 %}
{# The columns of order_terms that count as terms when a change of order is explained. #}
{% set compared_terms = (
    "placed", "arrival", "review", "life", "keeps", "backorders", "promise",
    "over_cost", "under_cost", "review_over_cost", "holding_cost", "waste_cost"
) %}

{# The day on which an order is due: its lead time after it was placed, and then the next day for deliveries. #}
{% macro due_day(ordered, lead_days, delivery_days, frequency) -%}
    {% set soonest %}({{ ordered | sql }} + ({{ lead_days | sql }})::integer){% endset %}
    {{ soonest }}{% if frequency.daily %} + list_min([
        wait for wait in range(7) if coalesce({{ delivery_days | sql }}, {{ every_day }}) & (1 << ((isodow({{ soonest }}) - 1 + wait) % 7)) > 0
    ])::integer{% endif %}
{%- endmacro %}

{# The days of lateness past which an order is more likely lost than slow: it has taken three times its lead time, is
   two weeks late, and is later than the `latest` that its supplier has delivered. #}
{% macro patience(lead_days, latest, frequency) -%}
    greatest(14, 2 * greatest({{ lead_days | sql }}, {{ frequency.days }}), {{ latest | sql }})
{%- endmacro %}

{# Receipts older than this many days say little of a supplier today. #}
{% set receipt_memory = 2 * 365 %}
