{# What a line of an order takes from the run that proposed it, besides its supplier, item and date. #}
{% set terms = (
    "run_id", "item", "item_description", "pack_size", "unit_cost", "arrival_date",
    "counted_on", "lasts_until", "on_hand", "on_order", "stock_on_arrival", "over_cost", "under_cost"
) %}
