-- One row per item whose past is turned into examples.
select item from item_splits
