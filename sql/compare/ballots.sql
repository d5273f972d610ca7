-- One row per period at which the clusters' votes are counted.
select distinct ballot from compared_items order by ballot
