"""Stops an unattended run before a broken feed replaces good forecasts with bad ones."""

from calendar import monthrange
from collections.abc import Iterator
from datetime import date, timedelta

from csrl_duck.config.operations import Guards
from csrl_duck.database.runs import Run
from csrl_duck.database.workspace import Workspace
from csrl_duck.errors import InputError


def is_backfill(run: Run, previous: Run | None, as_of: date | None) -> bool:
    """Whether the origin is earlier than the current one because the user asked, not because sales are missing."""
    if not (as_of and run.origin and previous and previous.origin):
        return False
    return run.origin < previous.origin and as_of < _origin_end(previous)


def check(work: Workspace, limits: Guards, run: Run, previous: Run | None, today: date, force: bool) -> None:
    """Raises for every guard that trips; or, if forced, notes them in `checks`."""
    # Other keys or another frequency give counts and dates that cannot be compared.
    comparable = previous if previous and previous.grain == run.grain else None
    tripped = list(_tripped(limits, run, comparable, today))
    if tripped and not force:
        raise InputError(
            *(f"sales: {details}" for _, details in tripped),
            "Nothing was replaced. Repair the feed, or pass --force if this data is right.",
        )
    for finding, details in tripped:
        _note(work, finding, details, "Forecast anyway, because of --force.")
    if comparable and comparable.origin == run.origin:
        details = f"the data still ends at {run.origin}, as it did in the run before."
        _note(work, "Sales have not advanced", details, "Forecast again from the same origin.")


def _tripped(limits: Guards, run: Run, previous: Run | None, today: date) -> Iterator[tuple[str, str]]:
    age = (today - _origin_end(run)).days
    if limits.max_age_days is not None and age > limits.max_age_days:
        yield "Sales are stale", f"the data is {age} days old, and guards.max_age_days is {limits.max_age_days}."
    if not previous:
        return
    if run.origin and previous.origin and run.origin < previous.origin:
        yield "Sales end earlier", f"the data ends at {run.origin}, but reached {previous.origin} in the run before."
    counts = {"rows": (previous.input_rows, run.input_rows), "items": (previous.input_items, run.input_items)}
    for name, (before, now) in counts.items():
        if before and (now or 0) < before * (1 - limits.max_drop):
            details = f"{name} fell from {before:,} to {now:,}, by more than guards.max_drop ({limits.max_drop:g})."
            yield f"Sales {name} collapsed", details


def _origin_end(run: Run) -> date:
    """The last day that the origin's period can cover, whichever of its days the user dates it by."""
    assert run.origin
    if run.frequency == "month":
        return run.origin.replace(day=monthrange(run.origin.year, run.origin.month)[1])
    return run.origin + timedelta(days=6 if run.frequency == "week" else 0)


def _note(work: Workspace, finding: str, details: str, action: str) -> None:
    work.progress.warn(f"{finding}: {details}")
    work.append("landing/guard_finding", "checks", finding=finding, details=details, action=action)
