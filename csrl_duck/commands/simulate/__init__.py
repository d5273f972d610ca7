"""Replays the ordering over past periods. Each order sees only the sales before it, and its own policy's stock."""

from datetime import date
from typing import Any

from csrl_duck.commands.backtest import find_margins
from csrl_duck.commands.job import open_job
from csrl_duck.commands.simulate.our_orders import replay_ours
from csrl_duck.commands.simulate.rules import replay_rules
from csrl_duck.commands.simulate.scope import set_up
from csrl_duck.config import Config
from csrl_duck.config.forecast import MAX_HORIZON
from csrl_duck.engine.steps import run
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError
from csrl_duck.panel import Done, Panel
from csrl_duck.pipeline.findings import Kinds, note_kinds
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
    stock, _ = read_stock(inputs, config, config.stock, latest.timeline, as_of)
    work = latest.tables.about(stock)
    periods = set_up(work, inputs, latest, stock)
    reach = _reach(work, latest)
    note_kinds(work, "replay_doubts", _FINDINGS)

    replay_ours(work, inputs, latest, stock, periods, reach)
    replay_rules(work, periods, with_own=config.simulation.has_rule)
    run(work, "commands/simulate/simulation", "commands/simulate/simulation_curve")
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
