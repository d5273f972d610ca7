-- One row per item that votes in this ballot and feature: its mark on its training rows up to the ballot.
select * from own_marks
union all by name
select * from item_marks anti join own_marks using (item)
