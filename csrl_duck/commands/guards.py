"""Stops an unattended run before a broken feed replaces good forecasts with bad ones."""

from collections.abc import Iterator
from datetime import date

from csrl_duck.config import Config
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError
from csrl_duck.panel import Panel
from csrl_duck.pipeline.findings import Kinds, note_kinds, record
from csrl_duck.pipeline.stage import origin
from csrl_duck.store.migrations import stored_columns
from csrl_duck.store.runs import Run
from csrl_duck.store.warehouse import attached

_LOOK = "Look for a cause that the data does not show, and consider an override. See csrl.accuracy."
_BIASES: Kinds = {
    "total": ("warning", "A lasting bias in the total", _LOOK),
    "item": ("info", "Items with a lasting bias", _LOOK),
}
_CONTRADICTIONS = {
    "past_changed": "Past sales changed",
    "loaded_twice": "Sales loaded twice",
    "sales_stopped": "Sales stopped",
    "keys_changed": "Keys changed",
}
_OTHER_SIZE = "Sales of another size"
_IF_A_PEAK = "A real peak or dip passes once a later day is normal, whereas --force would order as if it lasted."
_WORK_TABLES = ("earlier_items", "compared_sales", "sale_sizes", "size_shifts", "shifted_stretches")


def is_backfill(previous: Run | None, panel: Panel, as_of: date | None) -> bool:
    """Whether the origin is before the current one because the user asked, not because sales are missing."""
    return bool(as_of and previous and previous.origin and panel.origin < previous.origin)


def guard(panel: Panel, run: Run, previous: Run | None, as_of: date | None, force: bool) -> None:
    """Raises for every guard that trips; or, if forced, notes them in `checks`."""
    work, config = panel.tables, panel.config
    if is_backfill(previous, panel, as_of):
        return
    tripped = list(_stale(config, panel, run, as_of or origin.today(config.sales.stated_zone)))
    # Other keys or another frequency give counts and dates that cannot be compared.
    if previous and previous.grain == run.grain:
        tripped += _shrunk(config, panel, run, previous)
        with attached(work, config, read_only=True), work.schema("guards").about(previous) as compared:
            tripped += _contradictions(compared)
        if previous.last_date == run.last_date:
            details = f"the data still ends at {run.last_date}, as it did in the run before."
            record(work, "warning", "Sales have not advanced", 1, details, "A run forecasts again from the same sales.")
    if tripped and not force:
        raise InputError(
            *(f"sales: {details}" for _, details in tripped),
            "Nothing was replaced. Repair the feed, or pass --force if this data is right.",
        )
    for finding, details in tripped:
        record(work, "warning", finding, 1, details, "Forecast anyway, because of --force.")


def _contradictions(work: Workspace) -> Iterator[tuple[str, str]]:
    """The ways in which the sales contradict what the previous run saw or expected. To the templates, it is `run`."""
    live = ("live_forecasts", "expected") in stored_columns(work, "warehouse")
    for table in _WORK_TABLES:
        work.create(f"checks/{table}", live=live)
    if live:
        note_kinds(work, "lasting_bias", _BIASES)
    for check, finding in _CONTRADICTIONS.items():
        yield from ((finding, details) for (details,) in work.rows(f"checks/{check}"))
    # The next run accepts whatever this one stores under that finding, with --force or here.
    for details, accepted in work.rows("checks/other_sizes", finding=_OTHER_SIZE):
        if accepted:
            record(work, "info", _OTHER_SIZE, 1, details, "Accepted, since an earlier run had --force.")
        else:
            yield _OTHER_SIZE, f"{details} (guards.max_factor). Have the units changed? {_IF_A_PEAK}"


def _stale(config: Config, panel: Panel, run: Run, today: date) -> Iterator[tuple[str, str]]:
    # `--as-of` sets the origin even if the sales stop before it, so their own last date is what tells.
    assert run.last_date
    periods, most = panel.timeline.periods, config.guards.max_age_days
    age = (today - periods.last_day(periods.number(min(panel.origin, run.last_date)))).days
    if most is not None and age > most:
        yield "Sales are stale", f"the data is {age} days old, and guards.max_age_days is {most}."


def _shrunk(config: Config, panel: Panel, run: Run, previous: Run) -> Iterator[tuple[str, str]]:
    if run.last_date and previous.last_date and run.last_date < previous.last_date:
        details = f"the data ends at {run.last_date}, but reached {previous.last_date} before."
        yield "Sales end earlier", " ".join(filter(None, (details, panel.timeline.left_out)))
    most = config.guards.max_drop
    counts = {"rows": (previous.input_rows, run.input_rows), "items": (previous.input_items, run.input_items)}
    for name, (before, now) in counts.items():
        if before and (now or 0) < before * (1 - most):
            details = f"{name} fell from {before:,} to {now:,}, by more than guards.max_drop ({most:g})."
            yield f"Sales {name} collapsed", details
