-- One row per item whose plans have gaps, with how many dates that is.
select label as example, sum(gaps) as count from unplanned_periods inner join item_keys using (item) group by label
