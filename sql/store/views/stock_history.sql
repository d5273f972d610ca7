-- One row per item and count.
from csrl_store.stock_history
