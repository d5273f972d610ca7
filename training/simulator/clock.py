"""A stretch of the real calendar, cut into periods."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from csrl_duck.frequency import Frequency
from csrl_duck.prior.dates import Dates


@dataclass(frozen=True)
class Clock:
    frequency: Frequency
    edges: np.ndarray
    """The first day of each period, and the day after the last."""
    past: int

    @classmethod
    def draw(cls, random: np.random.Generator, frequency: Frequency, past: int, ahead: int) -> Self:
        count = np.arange(past + ahead + 1)
        if frequency.months:
            edges = np.datetime64("1970-01") + frequency.months * (random.integers(50 * frequency.year) + count)
        else:
            edges = np.datetime64("1970-01-01") + random.integers(50 * 365) + frequency.days * count
        return cls(frequency, edges.astype("datetime64[D]"), past)

    @property
    def t(self) -> np.ndarray:
        """The periods, from 0."""
        return np.arange(len(self.edges) - 1)

    @property
    def year(self) -> int:
        return self.frequency.year

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.edges).astype(int)

    @cached_property
    def days(self) -> Dates:
        return Dates.of(np.arange(self.edges[0], self.edges[-1]))

    def periods_in(self, days: np.ndarray, least: int = 1) -> np.ndarray:
        return np.maximum(days / self.frequency.mean_days, least)

    def by_period(self, daily: np.ndarray) -> np.ndarray:
        """The mean over each period's days."""
        return np.add.reduceat(daily, (self.edges[:-1] - self.edges[0]).astype(int), axis=1, dtype=float) / self.lengths

    def by_day(self, values: np.ndarray) -> np.ndarray:
        return np.repeat(values, self.lengths, axis=1)
