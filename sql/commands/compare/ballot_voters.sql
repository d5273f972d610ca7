-- One row per item that has marks at a ballot: it has rows enough by then. Those whose training part goes on are marked anew.
select item, cluster, cut > {{ ballot }} as trains_on
from examples
inner join compared_items using (item)
inner join item_clusters using (item)
where split = 'train' and draw = 0
group by item, cluster, cut
having count(*) >= 4
