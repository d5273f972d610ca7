-- One row per item that is worked out from its whole history.
select item from items anti join rolled_items using (item)
