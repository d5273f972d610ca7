-- One row per item of the current run and period.
from csrl_store.stockouts where run_id in (select run_id from csrl_store.runs where is_current)
