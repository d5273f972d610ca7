-- One row per item and past period: what was sold, or NULL if that is unknown or the business was closed, and its mean price.
-- Stock, money and scores read this. Only the models read `series`, which is cleaned and may be borrowed.
select item, t, sold::double as sold, sold is not null and capped as capped, {{ "paid" | sql if covariates.price else none }}::double as paid
from {% include "stage/anomalies/_netted.sql" %}
where t <= 0 and item in (select item from item_counts where item_counts.periods > 0)
