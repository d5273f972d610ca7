"""Builds every item's periods, with no gaps: `item_sales` as they were sold, and `series` for the models."""

from functools import partial

from csrl_duck.config import Config
from csrl_duck.engine.batches import run_in_batches
from csrl_duck.engine.steps import run
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError
from csrl_duck.pipeline.findings import Kinds, look, note, note_kinds, record
from csrl_duck.pipeline.stage.covariates import Covariates
from csrl_duck.pipeline.stage.inputs import Inputs
from csrl_duck.pipeline.stage.stockouts import infer_stockouts
from csrl_duck.pipeline.stage.terms import periods_per_unit
from csrl_duck.timeline import Timeline

_UNPLANNED_STEPS = ("stage/plans/plan_gaps", "stage/plans/regular_plans", "stage/plans/unplanned_periods")

_SHARED = "If they are separate series, name every key in sales.item. If they add up, set sales.sum_rows to true."
_IF_REAL = "If that is what sold, mark it as real in [verdicts]."
_NO_ROWS = "Demand is unknown. If nothing sold, add rows with a demand of 0, or mark it as real in [verdicts]."
_OUTAGES: Kinds = {
    "no rows": ("warning", "Dates with no rows at all", f"Probably a missed load. {_NO_ROWS}"),
    "zeros": (
        "warning",
        "The sales end in zeros for every item",
        f"Probably a broken feed: demand is unknown. {_IF_REAL}",
    ),
    "a fraction": ("warning", "The last date holds a fraction of the usual sales", f"It is left out. {_IF_REAL}"),
    "late": ("warning", "Busy items whose rows stop early", f"Probably a late feed. {_NO_ROWS}"),
    "gap": ("warning", "Busy items with a gap in their rows", f"Probably a missed load. {_NO_ROWS}"),
}
_UNPLANNED: Kinds = {
    "gaps": (
        "warning",
        "Future dates with no value of a known column",
        "Taken at the item's regular value, or further ahead as its usual mix of promotions. Give any that you know.",
    ),
    "beyond": (
        "info",
        "Future dates beyond the end of a list of plans",
        "Taken as the item's usual mix of promotions.",
    ),
}
_CORRECTED = f"The models learn from a usual value instead: see csrl.anomalies. {_IF_REAL}"
_ANOMALIES: Kinds = {
    "urgent": ("warning", "Sales too high to be plausible", _CORRECTED),
    "freak": ("info", "One-off peaks in older sales", _CORRECTED),
    "cancelled": ("info", "Orders that were cancelled later", "Taken back in the period of the order."),
    "ignored": ("info", "Periods marked as ones to ignore", "Not learnt from."),
}


def build_series(work: Workspace, config: Config, inputs: Inputs, covariates: Covariates, timeline: Timeline) -> None:
    """Needs `slots` and `item_spans`."""
    in_batches = partial(run_in_batches, work, sizes="stage/series/slot_sizes", effort=0.125)
    for side in covariates.plans:
        work.create("stage/plans/plan_slots", f"{side.table}_slots", side=side)
    if inputs.verdicts:
        work.create("stage/anomalies/item_verdicts")
    run(work, "stage/feeds/outages", "stage/feeds/item_outages")
    in_batches(
        "stage/series/sold_slots",
        "stage/series/filled_slots",
        *(["stage/plans/telltale_items", "stage/plans/blinded_slots"] if covariates.known else []),
        "stage/plans/carried_slots",
        *(_UNPLANNED_STEPS if covariates.known else []),
        "stage/series/periods",
        "stage/anomalies/cancellations",
        "stage/anomalies/item_norms",
        keep=("unplanned_periods", "periods", "cancellations", "item_norms"),
    )
    run(work, "stage/anomalies/freaks", "stage/anomalies/anomalies")
    infer_stockouts(work, config)
    in_batches(
        "stage/series/item_counts",
        "stage/series/item_sales",
        "stage/series/series",
        keep=("item_counts", "item_sales", "series"),
    )
    holding_periods = periods_per_unit(config.costs, timeline.periods.frequency).get("holding", 1)
    run(work, "stage/series/items", "stage/feeds/silent_items", holding_periods=holding_periods)
    if inputs.items and inputs.items.has("alike"):
        work.append("stage/series/lent_series", "series")
    work.create("stage/series/input_summary")
    if covariates.price:
        work.create("stage/prices/mixed_prices")
    work.drop("periods")
    if config.sales.sum_rows is False and (shared := look(work, "item_counts", ["combined"])):
        count, examples = shared["combined"]
        raise InputError(f"{count:,} rows of the sales share an item and date, for the items {examples}. {_SHARED}")
    note_kinds(work, "outages", _OUTAGES)
    note(work, "long_silence", "warning", "Nothing has sold for a long time", "Taken as real: forecasts are near 0.")
    note_kinds(work, "anomalies", _ANOMALIES)
    if covariates.known:
        note_kinds(work, "unplanned", _UNPLANNED)
    _note_changes(work, covariates, timeline.summed, bool(config.sales.sum_rows))


def _note_changes(work: Workspace, covariates: Covariates, summed: bool, sum_rows: bool) -> None:
    rules = {covariate.name: covariate.rule for covariate in covariates}
    amounts = "".join(f", and so is {covariate.field.name}" for covariate in covariates if not covariate.carried)
    combined = "Demand is summed" + "".join(f", {name}: {rule}" for name, rule in rules.items()) + "."
    if rules:
        combined += " Set sales.aggregate to change a rule."
    if rules and summed:
        record(work, "info", "Covariates over longer periods", len(rules), ", ".join(rules), combined)
    changes: Kinds = {
        "combined": (
            "info" if sum_rows else "warning",
            "Rows that share an item and date",
            combined if sum_rows else f"{combined} {_SHARED}",
        ),
        "returns": ("info", "Rows with negative demand", "Netted against the sales of the same period."),
        "floored": ("info", "Periods with more returns than sales", "Demand is 0."),
        "gaps": ("info", "Dates with no row for an item", f"Demand is 0{amounts}."),
        "unknown": ("info", "Periods with unknown demand", "Neither learnt from nor scored."),
        "partly_known": ("info", "Periods with a tenth or less unknown", "Demand is the sum of the known days."),
        "capped": ("info", "Periods out of stock", "Sales are a lower bound on demand, and are not scored."),
        "carried": (
            "info",
            "Dates with no value of a known column",
            "The item's last earlier value holds, if it has one.",
        ),
        "blinded": (
            "warning",
            "Items whose known columns show only when they sell",
            "A model could tell from them that something sold. So a value counts from the next period, and a backtest "
            "sees none after its origin. A full price list in [plans] has its full effect.",
        ),
    }
    note_kinds(work, "item_counts", changes)
