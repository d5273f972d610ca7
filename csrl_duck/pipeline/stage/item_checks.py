"""What is wrong with the items' attributes and costs, and what is worth telling about them."""

from csrl_duck.config import Config
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError
from csrl_duck.panel import Panel
from csrl_duck.pipeline.findings import Kinds, errors, look, note, note_kinds, record
from csrl_duck.pipeline.stage.inputs import Inputs
from csrl_duck.pipeline.stage.side_tables import note_unmatched


def item_problems(work: Workspace, inputs: Inputs, table: str) -> list[str]:
    """What is wrong with the attributes and costs of the items in `table`."""
    problems = errors(work, "conflicting_facts", "items: rows disagree about {}. Keep one row for each.", table=table)
    faults = {
        "conflict": "rows disagree about {}. Keep one row for each, or name all of the keys in `item`.",
        "invalid": "both costs must be above 0, and are not for {}. Correct them; "
        "a service level lies between 0 and 1, and price > unit_cost > salvage.",
        "none": "most items have none: {}. Check that the keys match the sales, or set costs.default.",
    }
    found = look(work, "item_costs", faults, table=table)
    most = sum(count for count, _ in found.values()) / 2
    invalid, lacking = (found.get(kind, (0, ""))[0] for kind in ("invalid", "none"))
    # A few such items get no quantity. When it is most of them, a column or a key is wrong.
    if invalid <= most:
        del faults["invalid"]
    if not inputs.costs or lacking <= most:
        del faults["none"]
    return problems + [f"costs: {fault.format(found[kind][1])}" for kind, fault in faults.items() if kind in found]


def note_items(work: Workspace, config: Config, inputs: Inputs, panel: Panel) -> None:
    least = config.model.least_history(panel.frequency)
    states: Kinds = {
        "short": ("info", f"Items with under {least} {panel.frequency}s of history", "They get no model of their own."),
        "only_zeros": ("info", "Items that have never sold", "Forecast near 0."),
        "untried": ("info", "Young items with no sale yet", "Forecast as a fading share of what similar items sell."),
        "stopped": ("info", "Items that stopped selling", "Forecast near 0."),
        "ended": ("info", "Items past their end", "Forecast as 0, and not ordered."),
        "new": ("info", "New items", "Forecast from similar items."),
        "unlisted": ("info", "Items with no sales, and no launch or plan in the horizon", "No forecast and no order."),
    }
    note_kinds(work, "item_states", states, least=least)
    costs: Kinds = {
        "default": ("info", "Items with no costs of their own", "They take costs.default."),
        "none": ("warning", "Items with no costs", "No quantity. Add their costs, or set costs.default."),
        "invalid": (
            "warning",
            "Items whose costs are not above 0, as when the price is below the unit cost",
            "No quantity. Correct their costs.",
        ),
    }
    note_kinds(work, "item_costs", costs, table="item_spans")
    if odd := look(work, "odd_lenders", ["factor", "unknown"]) if inputs.items and inputs.items.has("alike") else {}:
        if "factor" in odd:
            raise InputError(f"items: like_factor must be above 0, and is not for {odd['factor'][1]}. Correct it.")
        record(work, "warning", "Items that are like one with no sales", *odd["unknown"], "They borrow no history.")
    if inputs.items:
        note(work, "undescribed_items", "warning", "Items missing from the items table", "They have no attributes.")
    if inputs.launches_lack_a_key:
        action = "No forecast and no order. Give each a row of stock, or of plans, wherever it will sell."
        note(
            work, "unplaced_launches", "warning", "New products that no table puts anywhere", action, side=inputs.items
        )
    for side in filter(None, (inputs.items, inputs.costs)):
        note_unmatched(work, side)
    for side in filter(None, (inputs.availability, inputs.verdicts, *(side for _, side in inputs.plans))):
        note_unmatched(work, side, "warning")
