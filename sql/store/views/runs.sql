-- One row per run.
from csrl_store.runs
