"""Finds the periods in which stock limited the sales, where the user has no flag that says so."""

from csrl_duck.config import Config
from csrl_duck.engine.steps import run
from csrl_duck.engine.workspace import Workspace
from csrl_duck.pipeline.findings import note

_ACTION = "Demand was at least what sold: see csrl.stockouts. If the item was in stock, mark it as real in [verdicts]."


def infer_stockouts(work: Workspace, config: Config) -> None:
    """Leaves `stockouts`, and marks them in `periods`. Customers who wait for their goods are never turned away."""
    if config.sales.available or config.availability or (config.stock and config.stock.backorders):
        return
    # Goods that are made each day have no stock to count.
    counted = work.owns("stock_counts") and not (config.stock and config.stock.made_daily)
    if not counted and work.is_empty("remembered_forecasts") and work.is_empty("remembered_stockouts"):
        return
    steps = ("ceilings", "sell_outs", *(("shelf_counts", "empty_spells") if counted else ()), "stockouts")
    run(work, *(f"stage/stockouts/{step}" for step in steps), counted=counted)
    work.db.execute("update periods set capped = true where (item, t) in (select (item, t) from stockouts)")
    note(work, "stockouts", "info", "Stock-outs that were inferred", _ACTION)
    work.drop("ceilings")
