"""The members of the blend. Each is one module here, and knows arrays and nothing of DuckDB."""

from collections.abc import Mapping
from importlib import import_module
from typing import NamedTuple, Protocol, cast

import numpy as np

from csrl_duck.installation import refuse_broken_library
from csrl_duck.models.partition import Partition
from csrl_duck.models.state import State

# A member may build on those before it. They are named, not imported, so that a run loads only what it uses.
MEMBERS = (
    "network",
    "lightgbm",
    "own_model",
    "structural",
    "pretrained",
    "recent",
)


class Sample(NamedTuple):
    """Examples of all items, from sql/members/pooled_sample.sql. `y` is demand as a multiple of the scale."""

    x: np.ndarray
    y: np.ndarray
    weight: np.ndarray
    item: np.ndarray


class Opinion(NamedTuple):
    quantiles: np.ndarray
    """A row for each example, as multiples of its scale."""
    trust: np.ndarray | float = 1.0
    """A factor on the member's weight, for each example."""


class Member(Protocol):
    COPIES: int
    """How many times it is fitted on the sample. With 0 it needs no `fit`."""

    def prior(self, examples: int) -> float:
        """Its weight before any evidence, if the sample has so many examples."""

    def fit(self, sample: Sample, copy: int, seed: int, effort: float) -> State: ...

    def predict(self, states: list[State], rows: Partition, earlier: Mapping[str, Opinion]) -> Opinion:
        """`rows` has the examples of sql/members/member_distributions.sql, their `cost`, and their items' `series`."""


def member_named(name: str) -> Member:
    try:
        return cast(Member, import_module(f"{__name__}.{name}"))
    except Exception as error:
        refuse_broken_library(error)
        raise


def part_named(member: str, trial: bool = False) -> str:
    """The member, as findings and notes call it."""
    return f"{'the trial of ' * trial}the member {member}"
