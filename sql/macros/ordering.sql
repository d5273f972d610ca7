{# A period that no look ahead reaches. #}
{% set never = 1000000 %}
{# Weekdays are bits of a number, with Monday the lowest. #}
{% set every_day = 127 %}
{# The columns of order_terms that count as terms when a change of order is explained. #}
{% set compared_terms = (
    "placed", "arrival", "review", "life", "keeps", "backorders", "promise",
    "over_cost", "under_cost", "review_over_cost", "holding_cost", "waste_cost"
) %}
