-- One row per item that has sold: the median and the upper decile of its periods with a sale.
select
    item,
    count(*) as sales,
    max(sold) as highest,
    quantile_disc(sold, 0.5) as median,
    -- At most the second highest, since the highest may be the freak.
    least(quantile_disc(sold, 0.9), max(sold, 2)[-1]) as upper_decile
from {% include "stage/anomalies/_netted.sql" %}
where sold > 0
group by item
