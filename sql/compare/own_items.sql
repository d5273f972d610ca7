-- One row per item of a ballot, with its number of training periods. With no ballot, the items whose cut falls on none.
select item, periods
from compared_items
where {% if ballot is none %}cut > ballot{% else %}ballot = {{ ballot }}{% endif %}
