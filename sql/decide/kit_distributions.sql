-- One row per component, kit and period: the kit's forecast, where a batch of components can see it.
select sellers.item, seller, t, quantiles
from sellers
inner join distributions on seller = distributions.item
where seller <> sellers.item
