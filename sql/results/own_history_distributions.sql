-- One row per item with history and future period: the quantiles of its demand.
select item, t, quantiles
from model_distributions
union all
select item, t, quantiles
from recent_quantiles
inner join item_sources using (item)
inner join calendar on t > 0 and not closed
where origin = 0 and source = 'recent_quantile'
