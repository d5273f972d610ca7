"""What the report shows, read from the result tables."""

import json
from typing import Any

import pyarrow as pa

from csrl_duck.config import Config
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError
from csrl_duck.frequency import noun
from csrl_duck.progress import Progress
from csrl_duck.store.landing import earlier_runs
from csrl_duck.store.migrations import view_in_current_format
from csrl_duck.store.runs import Run, read_runs
from csrl_duck.store.warehouse import attached

# These bound the file's size, whatever the number of items and the horizon.
MOST_LISTED = 100_000
MOST_DETAILED = 1000
_DETAILED_FIGURES = 600_000
_PERIODS_PER_GROUPING = 20_000
_MOST_ANOMALIES = 5000
MOST_PRICED = 20_000
MOST_ORDERS = 2000

# The first of these commands that has results gives the report its items, from this table.
_ITEM_TABLES = {"run": "items", "backtest": "backtest_items", "simulate": "simulation", "compare": "comparison_costs"}
_DETAILS = (
    *("history", "future", "tested", "features", "drivers", "stock", "scenarios", "simulated", "outlook"),
    *("planned", "causes", "stockouts", "parts"),
)
_SUMMARIES = (
    *("scores", "rivals", "findings", "overrides", "scenarios", "accuracy", "savings", "simulated_periods"),
    *("feature_use", "feature_counts", "cost_boxes"),
)
_AS_STORED = ("blend_weights", "comparison", "simulation_summary", "simulation_curve", "simulation_checks")


def read_contents(config: Config, progress: Progress | None = None) -> dict[str, Any]:
    with Workspace(progress=progress) as work:
        work.progress.step("Writing the report")
        if not any(run.is_current for run in earlier_runs(work, config)):
            raise InputError(
                f"database: {config.path(config.database)} holds no results yet. "
                "Run `csrl run` or `csrl backtest` first."
            )
        with attached(work, config, read_only=True):
            view_in_current_format(work)
            return _contents(work, {run.command: run for run in read_runs(work, "warehouse") if run.is_current})


def _contents(work: Workspace, runs: dict[str, Run]) -> dict[str, Any]:
    shown = next(runs[command] for command in _ITEM_TABLES if command in runs)
    work = work.about(shown)

    def records(template: str, **context: Any) -> list[dict[str, Any]]:
        return work.arrow(f"report/{template}", **context).to_pylist()

    work.create("report/item_scores")
    work.create("report/item_facts", item_table=_ITEM_TABLES[shown.command])
    work.create("report/concerns")
    work.create("report/listed_items", most=MOST_LISTED)
    work.create("report/detailed_items", most=MOST_DETAILED, figures=_DETAILED_FIGURES)
    traits = work.arrow("report/traits", key_names=shown.key_names)
    return {
        "shown": shown.command,
        "runs": {command: _described(run) for command, run in runs.items()},
        "totals": records("totals")[0],
        "items": _columns(work.arrow("report/items")),
        "traits": [
            {**trait, "column": _column(cell.values)}
            for trait, cell in zip(traits.drop_columns("item_values").to_pylist(), traits["item_values"], strict=True)
        ],
        "details": {name: _columns(work.arrow(f"report/item/{name}")) for name in _DETAILS},
        "anomalies": records("anomalies", most=_MOST_ANOMALIES),
        "options": records("options", most=MOST_PRICED),
        **{name: records(name, most=MOST_ORDERS) for name in ("spending", "issued", "lead_times")},
        "groups": records("groups", most=_PERIODS_PER_GROUPING // shown.horizon),
        **{name: records(name) for name in _SUMMARIES},
        **{name: records("stored", name=name) for name in _AS_STORED},
    }


def _columns(table: pa.Table) -> dict[str, Any]:
    return {name: _column(table[name].combine_chunks()) for name in table.column_names}


def _column(values: pa.Array) -> dict[str, list[Any]]:
    """Text and dates that repeat are written once, with a code for each row."""
    if pa.types.is_string(values.type) or pa.types.is_date(values.type):
        coded = values.dictionary_encode(null_encoding="encode")
        if len(coded.dictionary) < len(values):
            return {"values": coded.dictionary.to_pylist(), "codes": coded.indices.to_pylist()}
    return {"values": values.to_pylist()}


def _described(run: Run) -> dict[str, Any]:
    """Not its config: the report is sent around, and that names files and servers."""
    settings = json.loads(run.config)
    return {
        **{name: getattr(run, name) for name in ("run_id", "origin", "horizon", "method", "key_names")},
        "frequency": noun(run.frequency or "day"),
        "in_money": settings["costs"]["service_level"] is None,
        "carries_over": run.carries_over,
        "made_daily": run.made_daily,
        "backorders": (settings.get("stock") or {}).get("backorders", False),
    }
