"""Sets the user's stock against the calendar: when each item's orders arrive, and so how far ahead it is forecast."""

from datetime import date
from typing import NamedTuple

import pyarrow as pa

from csrl_duck.config import Config
from csrl_duck.config.forecast import MAX_HORIZON
from csrl_duck.config.stock import Stock
from csrl_duck.engine.steps import run
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError
from csrl_duck.panel import Panel
from csrl_duck.pipeline.findings import Kinds, errors, note, note_kinds, record
from csrl_duck.pipeline.stage import origin
from csrl_duck.pipeline.stage.inputs import Inputs
from csrl_duck.pipeline.stage.lead_times import learn_lead_times, may_be_late, note_receipts
from csrl_duck.pipeline.stage.side_tables import SideTable, digest, note_unmatched
from csrl_duck.pipeline.stage.stock_tables import gives_open_orders, read_stock
from csrl_duck.timeline import Timeline

# An order's cost is followed for at most this many years past its review period.
YEARS_AHEAD = 2
# Waiting for an order day, a delivery day and an open day, twice over, takes fewer days than this.
_WAITS = 90

TERM_FINDINGS: Kinds = {
    "untimed": (
        "warning",
        "Items with no lead time or review period",
        "They take the usual one of their supplier's items, or of all.",
    ),
    "unknown_supplier": ("warning", "Items whose supplier is not in [suppliers]", "No supplier's terms apply."),
    "days_unused": ("warning", "Items whose supplier has order or delivery days", "Ignored: periods are not days."),
    "spoils": (
        "warning",
        "Items that would expire before a transfer arrives",
        "No order. A delivery can leave in the period after it comes. Have them delivered straight to that place.",
    ),
    "short_life": ("warning", "Items that expire before the next delivery", "They will run out. Shorten the review."),
    "shut": (
        "info",
        "Items whose supplier is shut",
        "Their order is dated for when it opens, and may change until then.",
    ),
}
_STOCK_FINDINGS: Kinds = {
    "missing": (
        "warning",
        "Items with no stock figure",
        "No order, and no transfer from them. Add them to the stock, with 0 if the shelf is empty.",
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


class Reach(NamedTuple):
    """How far ahead the orders look."""

    timeline: Timeline
    stock: Stock
    """The section, with the columns that were found for it."""
    sides: list[SideTable]
    why: str = ""
    """If it is past the horizon."""

    @property
    def reasons(self) -> list[str]:
        return [f"With the stock, {self.why}, and the forecast must reach that far."] if self.why else []


def schedule_orders(work: Workspace, inputs: Inputs, config: Config, timeline: Timeline, as_of: date | None) -> Reach:
    """Reads the stock, and leaves `order_reach`. No day is closed yet: that is no reason to ask for more plans."""
    assert config.stock
    frequency = timeline.periods.frequency
    work = work.about(timeline, frequency)
    if config.stock.made_daily and not frequency.daily:
        raise InputError(f"stock.made_daily needs a forecast for each day, and this one is {frequency.adjective}.")
    stock, sides = read_stock(inputs, config, config.stock, timeline, as_of)
    work = work.about(stock)
    refuse_undeliverable(work)
    load_order_periods(work, timeline)
    far = (
        f"stock: the sales end on {timeline.last_day}, too far from the count of {{}}. A count may be up to "
        f"{frequency.medium} {frequency}s later, or a year earlier. Give newer sales, or that day's stock."
    )
    if problems := errors(work, "distant_counts", far):
        raise InputError(*problems)
    work.create("stage/stock/stock_counts", as_of=as_of or date.max)
    schedule(work)
    if config.supplier_closures:
        if problems := errors(work, "never_open", "supplier_closures: {} is shut for years. Shorten the closures."):
            raise InputError(*problems)
        note(work, "unmatched_closures", "warning", "Closures of unknown suppliers", "Not used. Check their names.")
    work.create("stage/stock/order_reach")
    [(needed, items, examples)] = work.rows("stage/stock/furthest_reach", horizon=timeline.horizon)
    if not items:
        return Reach(timeline, stock, sides)
    reach = Reach(timeline, stock, sides, f"lead time plus review is up to {needed} periods (for {examples})")
    if needed > MAX_HORIZON:
        raise InputError(f"stock: {reach.why}, past the limit of {MAX_HORIZON}. Shorten them.")
    action = (
        f"Forecast up to {needed} {frequency}s ahead for the orders. The forecasts show the first {timeline.horizon}."
    )
    record(work, "info", "Items whose lead time and review pass the horizon", items, examples, action)
    try:
        return reach._replace(timeline=origin.reaching(timeline, needed))
    except InputError as error:
        raise InputError(*error.problems, *reach.reasons) from None


def stage_stock(work: Workspace, inputs: Inputs, panel: Panel, reach: Reach) -> None:
    """Needs the series. Leaves `schedule`, with deliveries on open days, and `lots`."""
    if reach.why:
        _refuse_short_plans(work, inputs, panel.config, reach.why)
    work = work.about(reach.stock)
    work.create("stage/stock/order_periods")
    schedule(work)
    is_counted = isinstance(reach.stock.on_hand, str)
    if not gives_open_orders(panel.config, reach.stock):
        work.create("stage/stock/logged_orders", counted=is_counted)
        work.append("stage/stock/issued_orders", "open_orders", into=inputs.tables)
    work.create("stage/stock/counted_stock", counted=is_counted)
    [(counted,)] = work.db.execute("select max(counted_on) from stock_counts").fetchall()
    learn_lead_times(work, max(counted or date.min, panel.timeline.last_day))
    steps = (f"stage/stock/{name}" for name in ("sold_since", "awaited_orders", "batches", "lots"))
    run(work, *steps, may_be_late=may_be_late(work), from_log=work.has("logged_orders"))
    if may_be_late(work):
        note_receipts(work)
    for table in ("stock", "batches", "open_orders", "item_timings", "item_delays", "draws"):
        digest(work, table)
    note_kinds(work, "term_doubts", TERM_FINDINGS)
    note_kinds(work, "stock_doubts", _STOCK_FINDINGS)
    held = "No orders until rows return. If it is open, say `open` in [verdicts]; if not, give its items an end."
    note(work, "silent_feeds", "warning", "Orders held, since sales have been unknown for two weeks", held)
    for side in reach.sides:
        note_unmatched(work, side, "info" if side.section == "stock" else "warning")
    _note_stale_origin(work, reach.stock, origin.today(panel.config.sales.stated_zone))


def schedule(work: Workspace) -> None:
    """From `stock_counts` and `order_periods` to `schedule`."""
    run(work, "stage/stock/item_timings", "stage/stock/order_dates", "stage/stock/schedule")


def refuse_undeliverable(work: Workspace) -> None:
    message = "suppliers: you are closed on every delivery day of {}. Correct their delivery_days."
    if problems := errors(work, "undeliverable", message):
        raise InputError(*problems)


def load_order_periods(work: Workspace, timeline: Timeline) -> None:
    """Leaves `order_periods`, which reach further than the forecast: to every date that can bear on an order."""
    grid, frequency = timeline.periods, timeline.periods.frequency
    [(longest,)] = work.db.execute("select coalesce(max(lead_time + review), 0)::integer from stock").fetchall()
    furthest = max(timeline.horizon, frequency.medium) + longest + _WAITS + (YEARS_AHEAD + 1) * frequency.year
    steps = range(-frequency.year, furthest)
    numbers = [timeline.origin_number + t for t in steps]
    columns = {
        "date": [grid.label(number) for number in numbers],
        "first_day": [grid.first_day(number) for number in numbers],
        "last_day": [grid.last_day(number) for number in numbers],
    }
    work.load("order_periods", pa.table({"t": pa.array(steps, pa.int32()), **columns, "closed": [False] * len(steps)}))


def _refuse_short_plans(work: Workspace, inputs: Inputs, config: Config, why: str) -> None:
    planned = {field.name.casefold() for _, side in inputs.plans for field in side.fields}
    planned.add((config.sales.price or "").casefold())  # Where none is planned, the usual one is taken.
    tables = {side.section: side.table for _, side in inputs.plans}
    if any(name.casefold() not in planned for name in config.sales.known):
        tables["sales.known"] = "raw_sales"
    if ended := work.rows("stage/stock/short_plans", tables=tables) if tables else []:
        cure = "Extend the plans, or shorten stock.lead_time or stock.review."
        raise InputError(
            *(
                f"stock: {why}, which needs plans up to {last_needed}, but those in {section} end on {last}. {cure}"
                for section, last, last_needed in ended
            )
        )


def _note_stale_origin(work: Workspace, stock: Stock, today: date) -> None:
    """Stock with no date is today's, as likely as not, and today may be well after the last sales."""
    [(first_day, last_day, last_sale)] = work.rows("stage/stock/first_period")
    if stock.counted_on is None and last_day < max(today, last_sale or date.min):
        action = (
            f"The orders and their dates count from {first_day}, the day after the sales that were used. "
            "Give newer sales, or say when the stock was counted in stock.counted_on."
        )
        record(work, "warning", "The orders count from a date that has passed", 1, str(first_day), action)
