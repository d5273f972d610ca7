"""The sections in which a planner corrects the forecast, and tries out other plans."""

from pydantic import Field

from csrl_duck.config.section import Section
from csrl_duck.config.table import Required


class Overrides(Required):
    start: str = "start"
    """The column with the first date that an override covers."""
    end: str = "end"
    """The column with its last date. Without one, it covers the period of its start."""
    units: str = "units"
    """The column with the expected units for all of its items and periods together."""
    factor: str = "factor"
    """In place of units: the column with a factor on the forecast, such as 1.2."""
    reason: str = "reason"
    """The column that says why."""


class Scenario(Section):
    set: dict[str, str | float] = Field(min_length=1)
    """For each known column to change, a SQL expression for its future values, such as `{ price = "price * 0.8" }`."""
    where: str = "true"
    """A SQL condition on the items and dates to change, such as `category = 'tea'`."""
