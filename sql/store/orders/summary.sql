-- One row: the orders that stay as they are, and how many proposed lines the new ones do not order.
select
    coalesce((select list(distinct standing_id order by standing_id) from wanted_lines where standing_id not in (
        select standing_id from new_lines where standing_id is not null
    ) and standing_id is not null), []) as standing,
    (select count(*) from new_lines where issued_quantity = 0 and proposed_quantity > 0) as struck_out
