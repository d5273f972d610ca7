-- One row per line of the stored purchase orders, by supplier. Keys are text, which a spreadsheet cannot round.
select
    {{ supplier | identifier }},
    {% for key in keys %}{{ key.name | identifier }}::varchar, {% endfor %}
    {{ rest | map("identifier") | list }}
from warehouse.csrl.purchase_orders
order by {{ supplier | identifier }}{% for key in keys %}, {{ key.name | identifier }}{% endfor %}
