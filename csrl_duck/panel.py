"""What `stage` returns: the data as it could be known at one origin."""

import re
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from csrl_duck.config import Config
from csrl_duck.engine.workspace import Workspace
from csrl_duck.field import Field
from csrl_duck.frequency import Frequency
from csrl_duck.timeline import Timeline


class Expression(NamedTuple):
    name: str
    sql: str
    at_origin: bool = True
    """It reads something that is known only afterwards, so it cannot be read at the target."""
    columns: frozenset[str] = frozenset()
    """Those that it reads, in lower case."""


@dataclass(frozen=True)
class Custom:
    """Expressions of the user's, and the table that they see: one row per item and period, under their own names."""

    keys: tuple[Field, ...]
    date: Field
    ahead: tuple[Field, ...]
    afterwards: tuple[Field, ...]
    expressions: tuple[Expression, ...] = ()

    @property
    def columns(self) -> list[Field]:
        return [*self.keys, self.date, *self.ahead, *self.afterwards]

    @property
    def spans(self) -> list[int]:
        """The N of each window `last_N` that the expressions name."""
        written = " ".join(expression.sql for expression in self.expressions)
        return sorted({int(span) for span in re.findall(r"\blast_([1-9]\d{0,5})\b", written, re.IGNORECASE)})


class Scenario(NamedTuple):
    name: str
    changed: list[Field]
    custom: Custom
    """An expression for each changed column, and then the condition."""
    shifts_price: bool
    """It works out the selling price from the planned one. So where none is planned, the usual promotions go on."""


class Ratios(NamedTuple):
    """The pairs of measures that `[features]` declares."""

    funnel: tuple[tuple[Field, Field], ...] = ()
    channels: tuple[tuple[Field, Field], ...] = ()
    lost_sales: tuple[tuple[Field, Field], ...] = ()

    @property
    def measures(self) -> list[Field]:
        return list(dict.fromkeys(measure for pairs in self for pair in pairs for measure in pair))


@dataclass(frozen=True)
class Panel:
    """Period 0 is the origin, and later ones are forecast.

    `tables` has `items`, `calendar`, `item_sales` (what was sold) and `series` (what the models learn from).
    With a [stock], it also has `stock`, `schedule` and `lots`.
    """

    tables: Workspace
    config: Config
    timeline: Timeline
    keys: tuple[Field, ...]
    attributes: tuple[Field, ...]
    known: tuple[Field, ...]
    past: tuple[Field, ...]
    history: int
    """The periods before the origin."""
    has_stockouts: bool
    has_unplanned_periods: bool
    price: Field | None = None
    ratios: Ratios = field(default_factory=Ratios)
    custom: Custom | None = None
    groups: tuple[tuple[Field, ...], ...] = ()
    """The keys and attributes of each grouping in `forecast.groups`."""
    scenarios: tuple[Scenario, ...] = ()
    histories: dict[str, Workspace] = field(default_factory=dict, init=False)
    """For each model that has seen the panel, what `features.history_of` found."""

    @property
    def frequency(self) -> Frequency:
        return self.timeline.periods.frequency

    @property
    def origin(self) -> date:
        return self.timeline.origin

    @property
    def horizon(self) -> int:
        """The periods that the user asked to see. Orders may need more of an item: see the table `item_horizons`."""
        return self.config.forecast.horizon

    @property
    def carries_over(self) -> bool:
        """Leftovers keep, so a unit too many costs `over_cost` for each period that a quantity must last."""
        return bool(self.config.costs.holding)


class Done(NamedTuple):
    """A command's result tables, and the panel whose keys they have."""

    tables: Workspace
    panel: Panel
