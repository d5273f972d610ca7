"""Sets the user's stock against the calendar, and stages the sales as far ahead as its orders look."""

from collections.abc import Mapping
from datetime import date

import pyarrow as pa

from csrl_duck.config import Config
from csrl_duck.config.data import MAX_HORIZON
from csrl_duck.config.stock import Stock
from csrl_duck.engine.steps import Step, run
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError
from csrl_duck.panel import Panel
from csrl_duck.pipeline.findings import Kinds, errors, note, note_kinds, record
from csrl_duck.pipeline.staging import Inputs, origin, stage
from csrl_duck.pipeline.staging.side_tables import note_unmatched
from csrl_duck.pipeline.stock_tables import read_stock

_SCHEDULING = (Step("orders/stock_counts"), Step("orders/schedule"))
STEPS = (*_SCHEDULING, *(Step(f"orders/{name}") for name in ("sold_since", "awaited_orders", "batches", "lots")))

# An order's cost is followed for at most this many years past its review period.
YEARS_AHEAD = 2
# Waiting for an order day, a delivery day and an open day, twice over, takes fewer days than this.
_WAITS = 90
_OWN_SECTIONS = ("stock", "open_orders", "suppliers")

TERM_FINDINGS: Kinds = {
    "untimed": (
        "warning",
        "Items with no lead time or review period",
        "They take the usual one of their supplier's items, or of all.",
    ),
    "unknown_supplier": ("warning", "Items whose supplier is not in [suppliers]", "No supplier's terms apply."),
    "days_unused": ("warning", "Items whose supplier has order or delivery days", "Ignored: periods are not days."),
    "short_life": ("warning", "Items that expire before the next delivery", "They will run out. Shorten the review."),
}
_STOCK_FINDINGS: Kinds = {
    "missing": (
        "warning",
        "Items with no stock figure",
        "No order. Add them to the stock, with 0 if the shelf is empty.",
    ),
    "negative": (
        "warning",
        "Items with stock below zero",
        "Taken as 0. If those units are owed, set stock.backorders = true.",
    ),
    "overdue": (
        "warning",
        "Items with overdue open orders",
        "Still expected, by the time that the new order arrives. Give them a new date, or remove them.",
    ),
    "given_up": (
        "warning",
        "Open orders that are too long overdue to count on",
        "Not counted. Give them a new date if they are still coming, or remove them.",
    ),
    "expired": ("info", "Items with stock that has expired", "Those units count as none."),
    "added_up": ("info", "Items with several rows of stock", "Added up, as shelves or batches."),
    "partly_counted": ("warning", "Items with a row of stock that has no figure", "Only their other rows count."),
    "twins": ("warning", "Items with rows of stock that are alike", "Added up. Remove any that is there twice."),
    "counted_earlier": ("info", "Items counted before the last sales", "The sales since are taken off their stock."),
}


def stage_for_orders(
    work: Workspace,
    config: Config,
    inputs: Inputs,
    as_of: date | None = None,
    frames: Mapping[str, pa.Table] | None = None,
) -> Panel:
    """Stages as far ahead as the orders need. With a [stock], it also leaves `stock`, `schedule` and `lots`."""
    if not config.stock:
        return stage(work, config, inputs, as_of)
    try:
        stock, sides = read_stock(work, config, config.stock, inputs, as_of, frames)
        panel = _stage_far_enough(work, config, inputs, as_of)
    except InputError as error:
        # Faults in the sales are told too, and not blamed on the stock.
        try:
            stage(work, config, inputs, as_of)
        except InputError as other:
            own = (problem for problem in error.problems if problem.lstrip("[").startswith(_OWN_SECTIONS))
            raise InputError(*other.problems, *own) from None
        raise
    work = work.given(panel=panel, timeline=panel.timeline, frequency=panel.frequency, backorders=stock.backorders)
    run(work.given(closures=True), STEPS[1:])
    digest(work, "stock", "batches", "open_orders")
    note_kinds(work, "term_doubts", TERM_FINDINGS)
    note_kinds(work, "stock_doubts", _STOCK_FINDINGS)
    held = "No orders until rows return. If it is open, say `open` in [verdicts]; if not, give its items an end."
    note(work, "silent_feeds", "warning", "Orders held, since sales have been unknown for two weeks", held)
    for side in sides:
        note_unmatched(work, side, "info" if side.section == "stock" else "warning")
    _note_stale_origin(work, stock, origin.today(config.sales.stated_zone))
    return panel


def digest(work: Workspace, *tables: str) -> None:
    """Makes a run with other rows in these tables no repeat of this one."""
    for table in tables:
        columns = [name for name in work.db.table(table).columns if name != "item"]
        work.create("orders/input_summary", rows=table, columns=columns)


def load_order_periods(work: Workspace, panel: Panel) -> None:
    """Leaves `order_periods`, which reach further than the forecast: to every date that can bear on an order."""
    grid, year = panel.timeline.periods, panel.frequency.year
    [(longest,)] = work.db.execute("select coalesce(max(lead_time + review), 0)::integer from stock").fetchall()
    steps = range(-year, panel.horizon + longest + _WAITS + (YEARS_AHEAD + 1) * year)
    numbers = [panel.timeline.origin_number + t for t in steps]
    columns = {
        "date": [grid.label(number) for number in numbers],
        "first_day": [grid.first_day(number) for number in numbers],
        "last_day": [grid.last_day(number) for number in numbers],
    }
    work.load("order_periods", pa.table({"t": pa.array(steps, pa.int32()), **columns}))


def refuse_undeliverable(work: Workspace) -> None:
    message = "suppliers: you are closed on every delivery day of {}. Correct their delivery_days."
    if problems := errors(work, "undeliverable", message):
        raise InputError(*problems)


def _stage_far_enough(work: Workspace, config: Config, inputs: Inputs, as_of: date | None) -> Panel:
    """The terms alone tell how far, unless a supplier's days or a later count push the orders on."""
    horizon = config.forecast.horizon
    [(needed, _, examples)] = work.rows("orders/reach", horizon=horizon, scheduled=False)
    panel = _stage_to(work, config, inputs, as_of, needed, examples)
    work = work.given(panel=panel, timeline=panel.timeline, frequency=panel.frequency)
    load_order_periods(work, panel)
    far = (
        f"stock: the sales end on {panel.timeline.last_day}, too far from the count of {{}}. A count may be up to "
        f"{panel.frequency.medium} {panel.frequency}s later, or a year earlier. Give newer sales, or that day's stock."
    )
    if problems := errors(work, "distant_counts", far):
        raise InputError(*problems)
    refuse_undeliverable(work)
    # A closed day has no demand to forecast, and is no reason to ask for more plans.
    run(work.given(closures=False), _SCHEDULING)
    [(needed, items, examples)] = work.rows("orders/reach", horizon=horizon, scheduled=True)
    if items and needed > panel.horizon:
        panel = _stage_to(work, config, inputs, as_of, needed, examples)
    if items:
        action = f"Forecast {needed} {panel.frequency}s ahead for the orders. The forecasts show the first {horizon}."
        record(work, "info", "Items whose lead time and review pass the horizon", items, examples, action)
    return panel


def _stage_to(
    work: Workspace, config: Config, inputs: Inputs, as_of: date | None, needed: int | None, examples: str
) -> Panel:
    if not needed:
        return stage(work, config, inputs, as_of)
    why = f"lead time plus review is up to {needed} periods (for {examples})"
    if needed > MAX_HORIZON:
        raise InputError(f"stock: {why}, past the limit of {MAX_HORIZON}. Shorten them.")
    try:
        panel = stage(work, config, inputs, as_of, needed)
    except InputError as error:
        raise InputError(*error.problems, f"With the stock, {why}, and the forecast must reach that far.") from None
    planned = {field.name.casefold() for _, side in inputs.plans for field in side.fields}
    tables = {side.section: side.table for _, side in inputs.plans}
    if any(name.casefold() not in planned for name in config.sales.known):
        tables["sales.known"] = "raw_sales"
    if ended := work.rows("orders/short_plans", tables=tables, timeline=panel.timeline) if tables else []:
        cure = "Extend the plans, or shorten stock.lead_time or stock.review."
        raise InputError(
            *(
                f"stock: {why}, which needs plans up to {last_needed}, but those in {section} end on {last}. {cure}"
                for section, last, last_needed in ended
            )
        )
    return panel


def _note_stale_origin(work: Workspace, stock: Stock, today: date) -> None:
    """Stock with no date is today's, as likely as not, and today may be well after the last sales."""
    [(first_day, last_day, last_sale)] = work.rows("orders/first_period")
    if stock.counted_on is None and last_day < max(today, last_sale or date.min):
        action = (
            f"The orders and their dates count from {first_day}, the day after the sales that were used. "
            "Give newer sales, or say when the stock was counted in stock.counted_on."
        )
        record(work, "warning", "The orders count from a date that has passed", 1, str(first_day), action)
