{# A row of order_offers, joined to order_terms, as csrl_duck/decisions/baskets.py reads it. #}
{% set offer %}{
    'key': [basket, item, packs], 'cost': cost, 'pack_value': pack_size * unit_cost,
    'minimum_value': minimum_value, 'order_cost': order_cost
}{% endset %}
