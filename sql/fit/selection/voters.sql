-- One row per item whose marks count as votes: it is in the pilot, and its cluster has not voted yet.
select item, cluster
from own_items
semi join pilot_items using (item)
inner join item_clusters using (item)
where cluster not in (select cluster from cluster_votes)
