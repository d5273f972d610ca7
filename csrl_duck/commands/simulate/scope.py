"""What a simulation replays: which periods, shelves and demand, and how late the deliveries are."""

from math import ceil

from csrl_duck.config import Config
from csrl_duck.config.source import Source
from csrl_duck.config.stock import Stock
from csrl_duck.engine.steps import run
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError
from csrl_duck.panel import Panel
from csrl_duck.pipeline.stage import Inputs
from csrl_duck.pipeline.stage.columns import with_columns
from csrl_duck.pipeline.stage.lead_times import learn_lead_times
from csrl_duck.pipeline.stage.side_tables import SideTable, digest, read_side_table
from csrl_duck.pipeline.stage.terms import faults, periods_per_unit, term_faults
from csrl_duck.sources import Column, Reader

MAX_ITEM_PERIODS = 5_000_000

_DAYS, _FEWEST_PERIODS = 91, 6
_FAULTS = {
    "rows": "there are several rows for {}. Keep one for each item.",
    "crossed": "min is above max. Correct the rows of {}.",
    "missing": "your own rule has no figure for {}. Fill it in, with 0 for an item that it never orders.",
}


def set_up(work: Workspace, inputs: Inputs, panel: Panel, stock: Stock) -> int:
    """Needs the latest origin's tables, and leaves the `replayed_*` ones. Returns how many periods to replay."""
    settings = panel.config.simulation
    periods = _periods(work, settings.periods, panel)
    side, converted = _read_own_rule(inputs, panel.config, stock), periods_per_unit(settings, panel.frequency)
    work.create("commands/simulate/past_paces", "paces")
    work.create("decide/shelves")
    work.create("commands/simulate/replayed_items", settings=settings, side=side, periods_per_unit=converted)
    run(work, *(f"commands/simulate/replayed_{name}" for name in ("demand", "periods", "lines")), periods=periods)
    if work.is_empty("replayed_demand"):
        raise InputError("The simulation has nothing to replay: it needs an item with sales, costs and a row of stock.")
    if settings.has_rule:
        problems = term_faults(work, "replayed_items", "simulation", settings.columns, settings.allowed)
        if problems := problems + faults(work, "own_rule_faults", "simulation", _FAULTS):
            raise InputError(*problems)

    learn_lead_times(work, panel.timeline.last_day, with_open_orders=False)
    work.create("commands/simulate/true_delays")
    work.store("reviews", "select 0 as item, 0 as placed, 0 as arrival, 0 as next_placed, 0 as next_arrival limit 0")
    for table in ("stock", "replayed_items", "item_delays", "draws"):
        digest(work, table)
    return periods


def _periods(work: Workspace, asked: int | None, panel: Panel) -> int:
    """By default, at least half of the history is left to learn from."""
    counts = "select count(*), (select count(*) from stock) from calendar where t <= 0"
    [(history, items)] = work.db.execute(counts).fetchall()
    periods = asked or max(min(max(ceil(_DAYS / panel.frequency.days), _FEWEST_PERIODS), history // 2), 1)
    if periods + panel.frequency.short > history:
        raise InputError(
            f"simulation.periods: replaying {periods} of the {history} {panel.frequency}s of sales leaves fewer than "
            f"{panel.frequency.short} to learn from. Lower it, or give more history."
        )
    if items * periods > MAX_ITEM_PERIODS:
        raise InputError(
            f"simulation.periods: {periods:,} periods for {items:,} items is past the limit of {MAX_ITEM_PERIODS:,}. "
            "Lower it, or keep fewer items in the stock with a `query`."
        )
    return periods


def _read_own_rule(inputs: Inputs, config: Config, stock: Stock) -> SideTable | None:
    work, settings = inputs.tables, config.simulation
    if not settings.columns:
        return None
    if not settings.given:
        settings = settings.model_copy(update={key: getattr(stock, key) for key in (*Source.model_fields, "item")})
    columns = [Column(name, term, "number") for term, name in settings.columns.items()]
    with Reader(work, config, inputs.frames) as reader:
        settings = with_columns(reader, settings, "simulation", [])
        return read_side_table(work, reader, settings, inputs.keys, columns, "raw_own_rule", "simulation")
