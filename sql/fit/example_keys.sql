-- One row per training key that anything reads: an item's own model, or the pooled ones.
-- At this point only the pilot's items have training keys.
select * from training_keys semi join own_items using (item) where draw = 0
union
select * from training_keys semi join pooled_keys using (item, t, step)
