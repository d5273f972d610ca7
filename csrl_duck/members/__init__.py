"""The members of the blend. Each is one module here, and knows arrays and nothing of DuckDB."""

from collections.abc import Mapping
from importlib import import_module
from typing import NamedTuple, Protocol, cast

import numpy as np

from csrl_duck.config.model import Settings
from csrl_duck.frequency import Frequency
from csrl_duck.installation import refuse_broken_library
from csrl_duck.models.ensemble import Ensemble
from csrl_duck.models.partition import Partition
from csrl_duck.models.state import State

# A member may build on those before it. They are named, not imported, so that a run loads only what it uses.
MEMBERS = ("prior", "network", "own_model", "pretrained")


class Sample(NamedTuple):
    """Examples of all items, from sql/fit/pooled_sample.sql. `y` is demand as a multiple of the scale."""

    x: np.ndarray
    y: np.ndarray
    weight: np.ndarray
    item: np.ndarray


class Setting(NamedTuple):
    """What is the same for all of a forecast's items."""

    frequency: Frequency
    past: int
    """The periods of history that the members get."""
    last_days: np.ndarray
    """Of those and of the future ones."""
    lengths: np.ndarray
    ensemble: Ensemble
    pretrained: str | None


class Opinion(NamedTuple):
    quantiles: np.ndarray
    """A row for each example, as multiples of its scale."""
    trust: np.ndarray | float = 1.0
    """For each example, 1 or else 0 where the member has no forecast."""


class Member(Protocol):
    COPIES: int
    """How many times it is fitted on the sample. With 0 it needs no `fit`."""

    def fit(self, sample: Sample, copy: int, seed: int) -> State: ...

    def predict(
        self, states: list[State], rows: Partition, setting: Setting, earlier: Mapping[str, Opinion]
    ) -> Opinion:
        """`rows` has the examples of sql/predict/member_distributions.sql, and their items' `series` and `models`."""


def member_named(name: str) -> Member:
    try:
        return cast(Member, import_module(f"{__name__}.{name}"))
    except Exception as error:
        refuse_broken_library(error)
        raise


def members_of(settings: Settings, trained: bool = True) -> list[str]:
    """Those that a method asks, if it had enough history to be `trained`. sql/fit/blend_weights.sql weighs them."""
    asked = {
        "prior": settings.blends or (settings.trains and trained),
        "network": settings.trains and trained,
        "own_model": settings.fits_items and trained,
        "pretrained": settings.blends and settings.pretrained,
    }
    return [name for name in MEMBERS if asked[name]]
