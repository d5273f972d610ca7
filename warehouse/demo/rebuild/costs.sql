-- One row per product. Illustrative: the shop buys at 70% of the price.
-- A unit left over loses a share of that, by how long it keeps; a unit short loses the margin.
select
    product,
    round(0.7 * price * share_lost, 4) as over_cost,
    round(0.3 * price, 4) as under_cost
from chosen
order by product
