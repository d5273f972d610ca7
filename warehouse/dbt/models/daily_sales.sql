-- One row per product and day. The days after the last sale hold the planned promotions, and no units.
select product, day, units, stores_in_mailer, stores_on_display
from {{ source('demo', 'sales') }}
