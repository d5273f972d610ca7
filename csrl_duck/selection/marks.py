"""What every selector is given and what it returns."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

ALPHA = 0.05  # the significance level of every test
DEPTH = 5  # of every tree


@dataclass(frozen=True)
class SelectorSettings:
    """A selector's name, Boruta's kind of shadow ("rotated" or "shuffled"), and the size of its forests."""

    name: str = "boruta"
    shadows: str = "rotated"
    trees: int = 30
    rounds: int = 20
    hasty: bool = False
    """Whether Boruta takes the short cuts that boruta.py describes."""


class Marks(NamedTuple):
    """For each feature, whether it was selected and how much it matters."""

    marked: np.ndarray
    importance: np.ndarray
