"""The rows that a model learns from."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Examples:
    """A model forecasts `scale` · model(`x`), and is charged for that in units."""

    x: np.ndarray
    """float32 (rows, features); NaN where unknown."""
    y: np.ndarray
    """Demand divided by `scale`."""
    scale: np.ndarray
    """Above 0."""
    capped: np.ndarray
    """True where stock ran out, so that `y` is only a lower bound."""
    period: np.ndarray
    """Ascending. Rows that share a period share their demand."""

    @property
    def periods(self) -> int:
        """The number of distinct periods, which is how much evidence there is."""
        return int(np.count_nonzero(np.diff(self.period))) + 1

    def take(self, rows: np.ndarray | slice) -> "Examples":
        return Examples(self.x[rows], self.y[rows], self.scale[rows], self.capped[rows], self.period[rows])
