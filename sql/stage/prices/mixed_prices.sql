-- One row per item and period that was summed from days with different prices: their mean, and the highest.
{% if timeline.summed %}
select item, t, {{ covariates.price }} as mean_price, top_price from periods where top_price > mean_price * (1 + 1e-6) and mean_price > 0
{% else %}
select 0 as item, 0 as t, 1::double as mean_price, 1::double as top_price limit 0
{% endif %}
