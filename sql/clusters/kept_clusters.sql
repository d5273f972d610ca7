-- One row per item whose stored cluster a refresh keeps.
select item, cluster from stored_item_models
