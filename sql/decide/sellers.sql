-- One row per shelf and item whose customers take from it: its own, or a kit.
select draws.item, seller, correlation, seed, whole, units
from draws
semi join paces on seller = paces.item
inner join (select item as seller, seed, whole, correlation from items inner join item_correlations using (item)) using (seller)
where transfers = 0
