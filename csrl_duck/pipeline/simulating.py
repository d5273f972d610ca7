"""Replays the ordering over past periods. Each order sees only the sales before it, and its own policy's stock."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from typing import Any

import pyarrow as pa
from scipy.special import stdtrit

from csrl_duck.config import Config
from csrl_duck.config.data import MAX_HORIZON
from csrl_duck.engine.steps import Step, changed, run
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError
from csrl_duck.panel import Panel
from csrl_duck.pipeline import orders
from csrl_duck.pipeline.findings import Kinds, note_kinds
from csrl_duck.pipeline.forecasting import forecast
from csrl_duck.pipeline.job import open_job
from csrl_duck.pipeline.simulation_setup import set_up
from csrl_duck.pipeline.staging import Inputs, read_inputs, stage
from csrl_duck.pipeline.stock import TERM_FINDINGS, load_order_periods, refuse_undeliverable
from csrl_duck.pipeline.stock_tables import read_stock
from csrl_duck.progress import Progress

_SCHEDULING = (Step("simulation/due_counts"), Step("orders/schedule", instead={"stock_counts": "due_counts"}))
_AS_REPLAYED = {"lots": "known_lots", "schedule": "main.schedule where placed = start + 1"}
_ORDERING = (
    Step("simulation/known_lots"),
    *changed(orders.CHOOSING, lambda step: replace(step, instead=_AS_REPLAYED)),
    Step("simulation/rule_orders"),
)
_SELLING = (Step("simulation/drawn_lots"), Step("simulation/held_lots"))
_PRICING = tuple(
    Step(f"simulation/{name}")
    for name in ("priced_periods", "simulation", "policy_totals", "simulation_curve", "simulation_pairs")
)
STEPS = (*_SCHEDULING, *_ORDERING, *_SELLING, *_PRICING)

# What a refresh reads as `stored_*`.
_MODELS = ("shared_models", "item_models", "selected_features", "decompositions")
_FINDINGS: Kinds = {
    "understated": ("warning", "Items with unknown or capped demand", "Replayed as it was sold, so less is lost."),
    "left_out": ("warning", "Items with no row of stock or no costs, or not orderable", "Left out of the simulation."),
}


def run_simulation(
    config: Config, as_of: date | None = None, workers: int | None = None, progress: Progress | None = None
) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    """Simulates, and stores the results. Returns the rows of `simulation_summary` and `simulation_curve`."""
    with open_job("simulate", config, workers, progress) as job:
        job.land(simulate(job.work, config, as_of, None), as_of)
        summary, curve = (job.work.db.table(f"simulation_{name}").to_arrow_table() for name in ("summary", "curve"))
        return summary.to_pylist(), curve.to_pylist()


def simulate(work: Workspace, config: Config, as_of: date | None, frames: Mapping[str, pa.Table] | None) -> Panel:
    """Leaves all of the command's tables, and returns the latest origin's panel."""
    if not (stock := config.stock):
        raise InputError("The simulation needs a [stock] for the lead times and packs. Its on_hand may be 0.")
    inputs = read_inputs(work, config, frames)
    stock, _ = read_stock(work, config, stock, inputs, as_of, frames)
    latest = stage(work, config, inputs, as_of, horizon=0)
    work = orders.for_ordering(work, stock).given(panel=latest, frequency=latest.frequency, simulating=True)
    periods = set_up(work, config, stock, inputs, latest, frames)
    reach = _reach(work, latest)
    note_kinds(work, "term_doubts", TERM_FINDINGS)
    note_kinds(work, "replay_doubts", _FINDINGS)
    of_latest = {table: work.db.table(table).to_arrow_table() for table in ("checks", "input_summary")}

    _replay(work.given(closures=True), config, inputs, latest, periods, reach)
    run(work, _PRICING)
    errors = work.rows("backtest/standard_errors", horizon=reach, instead={"pairs": "simulation_pairs"})
    margins = [error and error * stdtrit(freedom, 0.975) for _, error, freedom in errors]
    work.load("margins", pa.table({"rival": [row[0] for row in errors], "margin": pa.array(margins, pa.float64())}))
    work.create("simulation/simulation_summary")
    for table, rows in of_latest.items():
        work.load(table, rows)
    return latest


def _reach(work: Workspace, latest: Panel) -> int:
    """How far an order placed at the latest origin looks, which is as far as the user's plans must go for a run."""
    load_order_periods(work, latest)
    refuse_undeliverable(work)
    work.create("simulation/reviews", period=None)
    run(work.given(period=0, origin=-1, closures=False), _SCHEDULING)
    [(reach, _, _)] = work.rows("orders/reach", horizon=0, scheduled=True)
    if reach > MAX_HORIZON:
        raise InputError(f"stock: lead time plus review is up to {reach} periods, past the limit of {MAX_HORIZON}.")
    return int(reach)


def _replay(work: Workspace, config: Config, inputs: Inputs, latest: Panel, periods: int, reach: int) -> None:
    """Models are fitted at the first origin only. Origins lie `spacing` apart, counted back from the latest."""
    spacing = min(config.simulation.spacing or max(7 // latest.frequency.days, 1), periods)
    timeline, horizon = latest.timeline, min(spacing - 1 + reach, MAX_HORIZON)
    # An early origin has too few dates to tell the frequency by.
    ageless = config.refresh.model_copy(update={"max_age_days": (date.max - date.min).days})
    earlier = config.for_earlier_origins(frequency=latest.frequency.name, horizon=horizon).model_copy(
        update={"refresh": ageless}
    )
    quiet = work.given()
    quiet.progress = Progress()
    work.progress.step("Replaying the orders", periods)
    work.create("simulation/opening_lots", "held_lots")
    seen, fresh_until = quiet, -periods
    for period in range(1 - periods, 1):
        ordering = bool(work.rows("simulation/due_counts", period=period, origin=0))
        if ordering and period > fresh_until:
            fresh_until = -(-period // spacing) * spacing
            cutoff = timeline.periods.last_day(timeline.origin_number + max(fresh_until - spacing, -periods))
            panel = stage(quiet, earlier, inputs, cutoff)
            origin = panel.timeline.origin_number - timeline.origin_number
            seen = _forecast_again(quiet, earlier, panel).given(origin=origin)
        _play(seen.given(period=period, ordering=ordering))
        work.progress.advance(1)


def _forecast_again(work: Workspace, config: Config, panel: Panel) -> Workspace:
    stored = [table for table in _MODELS if work.has(table)]
    for table in stored:
        work.drop(f"stored_{table}")
        work.db.table(table).create(f"stored_{table}")
    load_order_periods(work, panel)
    return forecast(work, config, panel, stored=bool(stored), explained=False)


def _play(work: Workspace) -> None:
    """One period: the orders at its start, then its deliveries, sales and waste."""
    if work.context["ordering"]:
        run(work, _SCHEDULING)
        work.append("simulation/reviews")
        run(work, _ORDERING)
    run(work, _SELLING)
    work.append("simulation/shelf_periods")
