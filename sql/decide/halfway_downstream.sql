-- One row per halfway position that supplies other places, and period: their orders, which stay as they are now.
select downstream.* replace (halfway.policy as policy) from downstream inner join halfway_positions as halfway using (item)
