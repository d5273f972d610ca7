"""Replays the ordering over past periods. Each order sees only the sales before it, and its own policy's stock."""

from contextlib import ExitStack
from dataclasses import replace
from datetime import date
from itertools import groupby
from typing import Any

from csrl_duck.commands.backtest import find_margins
from csrl_duck.commands.job import open_job
from csrl_duck.commands.origins import earlier_panel
from csrl_duck.commands.simulation_setup import set_up
from csrl_duck.config import Config
from csrl_duck.config.data import MAX_HORIZON
from csrl_duck.config.stock import Stock
from csrl_duck.engine.steps import run
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError
from csrl_duck.panel import Done, Panel
from csrl_duck.pipeline.decide import choose_orders
from csrl_duck.pipeline.findings import Kinds, note_kinds
from csrl_duck.pipeline.fit import refreshed
from csrl_duck.pipeline.model import Model
from csrl_duck.pipeline.predict import Forecast, predict
from csrl_duck.pipeline.stage import Inputs, stage
from csrl_duck.pipeline.stage.stock import TERM_FINDINGS, load_order_periods, refuse_undeliverable, schedule
from csrl_duck.pipeline.stage.stock_tables import read_stock
from csrl_duck.progress import Progress

_FINDINGS: Kinds = {
    "understated": ("warning", "Items with unknown or capped demand", "Replayed as it was sold, so less is lost."),
    "left_out": ("warning", "Items with no row of stock or no costs, or not orderable", "Left out of the simulation."),
}


def run_simulation(
    config: Config, as_of: date | None = None, workers: int | None = None, progress: Progress | None = None
) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    """Simulates, and stores the results. Returns the rows of `simulation_summary` and `simulation_curve`."""
    with open_job("simulate", config, workers, progress) as job:
        done = simulate(job.read_inputs(), config, as_of)
        job.land(done, as_of)
        summary, curve = (done.tables.table(f"simulation_{name}").to_arrow_table() for name in ("summary", "curve"))
        return summary.to_pylist(), curve.to_pylist()


def simulate(inputs: Inputs, config: Config, as_of: date | None = None) -> Done:
    """Leaves `simulation`, `simulation_summary` and `simulation_curve`."""
    if not config.stock:
        raise InputError("The simulation needs a [stock] for the lead times and packs. Its on_hand may be 0.")
    latest = stage(inputs, config, as_of, ahead=False)
    stock, _ = read_stock(inputs, config, config.stock, latest.frequency)
    work = latest.tables.about(stock)
    periods = set_up(work, inputs, latest, stock)
    reach = _reach(work, latest)
    note_kinds(work, "replay_doubts", _FINDINGS)

    _replay(work, inputs, latest, stock, periods, reach)
    run(
        work,
        *(
            f"commands/simulate/{name}"
            for name in ("priced_periods", "simulation", "policy_totals", "simulation_curve")
        ),
    )
    work.create("commands/simulate/simulation_pairs", "pairs")
    find_margins(work, reach)
    work.create("commands/simulate/simulation_summary")
    return Done(work, latest)


def _reach(work: Workspace, latest: Panel) -> int:
    """Leaves `order_reach`: how far each order placed at the latest origin looks. Returns the furthest.

    The user's plans must go that far for a run.
    """
    refuse_undeliverable(work)
    with work.schema("terms") as terms:
        load_order_periods(terms, latest.timeline)
        terms.create("commands/simulate/due_counts", "stock_counts", period=0, origin=-1)
        schedule(terms)
        terms.append("stage/stock/order_reach", into=work)
        note_kinds(terms, "term_doubts", TERM_FINDINGS)
        [(reach, _, _)] = terms.rows("stage/stock/furthest_reach", horizon=0)
    if reach > MAX_HORIZON:
        raise InputError(f"stock: lead time plus review is up to {reach} periods, past the limit of {MAX_HORIZON}.")
    return int(reach)


def _replay(work: Workspace, inputs: Inputs, latest: Panel, stock: Stock, periods: int, reach: int) -> None:
    """The model is fitted at the first origin only. Origins lie `spacing` apart, counted back from the latest."""
    config, timeline = latest.config, latest.timeline
    spacing = min(config.simulation.spacing or max(7 // latest.frequency.days, 1), periods)
    # An early origin has too few dates to tell the frequency by.
    earlier = config.for_earlier_origins(frequency=latest.frequency.name, horizon=min(spacing - 1 + reach, MAX_HORIZON))
    ageless = config.refresh.model_copy(update={"max_age_days": (date.max - date.min).days})
    earlier, inputs = earlier.model_copy(update={"refresh": ageless}), replace(inputs, tables=inputs.tables.quiet())
    work.progress.step("Replaying the orders", periods)
    work.create("commands/simulate/opening_lots", "held_lots")
    # A forecast serves until the next origin.
    work.store("order_reach", f"select item, least(periods + {spacing - 1}, {MAX_HORIZON}) as periods from order_reach")
    model: Model | None = None
    for origin, served in groupby(
        range(1 - periods, 1), lambda period: max((period - 1) // spacing * spacing, -periods)
    ):
        with ExitStack() as stack:
            forecast = None
            for period in served:
                if work.rows("commands/simulate/due_counts", period=period, origin=0):
                    if not forecast:
                        cutoff = timeline.periods.last_day(timeline.origin_number + origin)
                        panel = stack.enter_context(earlier_panel(inputs, earlier, cutoff))
                        forecast = _forecast(model, _with_own_horizons(panel, work, latest.horizon), stack)
                        model = forecast.model
                    _order(
                        work, forecast, stock, period, forecast.panel.timeline.origin_number - timeline.origin_number
                    )
                run(work, "commands/simulate/drawn_lots", "commands/simulate/held_lots", period=period)
                work.append("commands/simulate/shelf_periods", period=period)
                work.progress.advance(1)


def _with_own_horizons(panel: Panel, work: Workspace, asked: int) -> Panel:
    """A panel that was staged for the furthest order, with each item's horizon as a run would set it."""
    panel = replace(panel, config=panel.config.for_earlier_origins(horizon=min(asked, panel.horizon)))
    tables = panel.tables.about(panel)
    tables.store("order_reach", f"from {work.located('order_reach')}")
    tables.create("stage/series/item_horizons", ordering=True, overridden=False)
    return replace(panel, tables=tables)


def _forecast(model: Model | None, panel: Panel, stack: ExitStack) -> Forecast:
    """`stack` drops the earlier model once its successor's forecast has served."""
    if model:
        stack.enter_context(model.tables)
    load_order_periods(panel.tables, panel.timeline)
    panel.tables.create("stage/stock/order_periods")
    return predict(refreshed(model, panel, panel.config.model), panel)


def _order(work: Workspace, forecast: Forecast, stock: Stock, period: int, origin: int) -> None:
    """Adds every policy's orders to `held_lots`. The policies' shelves stand in for the user's."""
    with work.schema("shelves", forecast.tables).about(forecast.panel, forecast.panel.timeline) as shelves:
        shelves.create("commands/simulate/due_counts", "stock_counts", period=period, origin=origin)
        schedule(shelves)
        shelves.store("schedule", "from schedule where placed = start + 1")
        shelves.append("commands/simulate/reviews", into=work, origin=origin)
        shelves.create("commands/simulate/known_lots", "lots", period=period)
        choose_orders(shelves, forecast, stock)
        shelves.create("commands/simulate/rule_orders", period=period)
        shelves.append("commands/simulate/placed_lots", "held_lots", into=work, period=period)
