-- One row per item whose past is turned into examples.
select item from {% if everything %}items{% else %}own_items{% endif %}
