"""What each unit fetches and earns."""

from csrl_duck.engine.steps import run
from csrl_duck.engine.workspace import Workspace
from csrl_duck.panel import Panel
from csrl_duck.pipeline.findings import Kinds, note_kinds

_FINDINGS: Kinds = {
    "at_odds": (
        "warning",
        "Items whose selling price is far from costs.price",
        "They have no margin, and their costs do not follow promotions. Give both prices in the same units.",
    ),
    "free": ("warning", "Items with a planned price of 0", "It counts as no price. For a gift, write a small one."),
    "uncosted": ("info", "Items with no unit cost", "They add revenue to their groups, but no margin."),
    "unpriced": ("info", "Items with no price", "They have no revenue, and add none to their groups."),
}


def stage_prices(work: Workspace, panel: Panel, ordering: bool) -> None:
    """Leaves `item_prices` and `prices`."""
    run(work, "stage/prices/item_prices", "stage/prices/prices", ordering=ordering)
    if panel.price or panel.config.costs.price:
        note_kinds(work, "price_doubts", _FINDINGS)
