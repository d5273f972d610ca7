"""Demand forecasting inside DuckDB that minimises money lost, not error."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from csrl_duck.errors import CsrlError, InputError

if TYPE_CHECKING:
    from csrl_duck.api.commands import backtest, compare, run, simulate, train
    from csrl_duck.api.orders import orders
    from csrl_duck.api.registration import register
    from csrl_duck.api.results import Results

__all__ = [
    "CsrlError",
    "InputError",
    "Results",
    "backtest",
    "compare",
    "orders",
    "register",
    "run",
    "simulate",
    "train",
]

# Imported on first use, since every command starts by importing this package.
_HOMES = {
    "Results": "results",
    "backtest": "commands",
    "compare": "commands",
    "orders": "orders",
    "register": "registration",
    "run": "commands",
    "simulate": "commands",
    "train": "commands",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"csrl_duck.api.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
