"""What the tables of ordering terms share: their units, and the limits on their numbers."""

from collections.abc import Mapping
from typing import Any

from csrl_duck.config.stock import Allowed
from csrl_duck.config.units import Measured
from csrl_duck.engine.workspace import Workspace
from csrl_duck.frequency import Frequency
from csrl_duck.pipeline.findings import look


def periods_per_unit(settings: Measured, frequency: Frequency) -> dict[str, float]:
    """For each time that is not given in periods, the periods in one of its units."""
    return {term: days / frequency.mean_days for term in settings.times if (days := settings.days_in(term))}


def faults(work: Workspace, check: str, section: str, messages: Mapping[str, str], /, **context: Any) -> list[str]:
    """The message for each kind of thing that a check finds, with the examples in place of its last `{}`."""
    found = look(work, check, messages, **context) if messages else {}
    return [
        f"{section}: {found[kind][1].join(messages[kind].rsplit('{}', 1))}"
        for kind in sorted(found)
        if kind in messages
    ]


def term_faults(
    work: Workspace, table: str, section: str, columns: Mapping[str, str], allowed: Mapping[str, Allowed]
) -> list[str]:
    """A message for each of the `columns` of a work table that holds an impossible value, naming rows by `label`."""
    messages = {term: f"{name!r} {allowed[term].rule}. Correct the rows of {{}}." for term, name in columns.items()}
    limits = {term: allowed[term] for term in columns}
    return faults(work, "impossible_terms", section, messages, table=table, limits=limits)
