"""What staging found out about the data: the facts that later steps need besides its tables."""

from dataclasses import dataclass
from datetime import date

from csrl_duck.frequency import Frequency
from csrl_duck.timeline import Timeline


@dataclass(frozen=True)
class Field:
    """One of the user's columns: `name` as they know it, `column` as the work tables call it."""

    name: str
    column: str
    type: str = "DOUBLE"


def feed_fields(keys: tuple[Field, ...], attributes: tuple[Field, ...]) -> tuple[Field, ...]:
    """A feed, such as a store, is the items that share a key; or, if there is only one key, an attribute."""
    return keys if len(keys) > 1 else attributes


@dataclass(frozen=True)
class Panel:
    """The data as seen from one origin. Period 0 is the origin; periods 1 to `horizon` are forecast."""

    keys: tuple[Field, ...]
    known: tuple[Field, ...]
    past: tuple[Field, ...]
    attributes: tuple[Field, ...]
    timeline: Timeline
    horizon: int
    carries_over: bool = False
    """Leftovers keep, so a unit too many costs `over_cost` for each period that a quantity must last."""

    @property
    def frequency(self) -> Frequency:
        return self.timeline.periods.frequency

    @property
    def origin(self) -> date:
        return self.timeline.origin
