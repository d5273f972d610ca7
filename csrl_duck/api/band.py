"""The argument `confidence_level`, which sets the share of demand that lies between `low` and `high`."""

from numbers import Real
from typing import Any

from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError
from csrl_duck.levels import LEVELS

_WIDEST = round(1 - 2 * LEVELS[0], 12)


def check_level(level: Any) -> None:
    if level is not None and not (isinstance(level, Real) and 0 < float(level) <= _WIDEST):
        raise InputError(f"confidence_level is {level!r}, and must be a number above 0 and at most {_WIDEST}.")


def set_band(work: Workspace, level: float | None) -> None:
    if level is not None:
        edges = {"low": round((1 - float(level)) / 2, 12), "high": round((1 + float(level)) / 2, 12)}
        for table in filter(work.has, ("forecasts", "part_forecasts")):
            work.execute("functions/band", edges=edges, table=table)
