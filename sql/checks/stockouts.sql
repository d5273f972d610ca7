-- One row per item with inferred stock-outs.
select label as example, count(*) as count from stockouts inner join item_keys using (item) group by label
