"""Random draws for many series at once. A trait has one value for each series, and broadcasts over the periods."""

from typing import NamedTuple

import numpy as np

from csrl_duck.compiled import cached_njit


class Spells(NamedTuple):
    on: np.ndarray
    start: np.ndarray
    """The period in which the latest spell began."""

    def hold(self, values: np.ndarray) -> np.ndarray:
        """Each spell keeps the value that it began with."""
        return np.take_along_axis(values, self.start, axis=1)


class Dice:
    def __init__(self, random: np.random.Generator, series: int, periods: int) -> None:
        self.random, self.series, self.periods = random, series, periods

    def over(self, periods: int) -> "Dice":
        return Dice(self.random, self.series, periods)

    def uniform(self, low: float = 0, high: float = 1) -> np.ndarray:
        return self.random.uniform(low, high, (self.series, 1))

    def size(self, low: float, high: float) -> np.ndarray:
        """Log-uniform: every doubling is as likely as the next."""
        return np.exp(self.uniform(np.log(low), np.log(high)))

    def normal(self, mean: float = 0, sd: float = 1) -> np.ndarray:
        return self.random.normal(mean, sd, (self.series, 1))

    def some(self, share: np.ndarray | float) -> np.ndarray:
        """True for about this share of the series."""
        return self.uniform() < share

    def noise(self) -> np.ndarray:
        return self.random.standard_normal((self.series, self.periods), np.float32)

    def sometimes(self, chance: np.ndarray | float) -> np.ndarray:
        """True in about this share of the periods."""
        return self.random.random((self.series, self.periods), np.float32) < chance

    def swings(self, memory: np.ndarray) -> np.ndarray:
        """A stationary AR(1) process of variance 1, which forgets over `memory` periods."""
        shocks = self.noise()
        shocks[:, 1:] *= np.sqrt(1 - np.exp(-2 / memory))
        return fading(shocks, memory)

    def spells(self, rate: np.ndarray | float, length: np.ndarray) -> Spells:
        """They begin at `rate` a period, and last about `length` periods."""
        t = np.arange(self.periods)
        began = np.maximum.accumulate(np.where(self.sometimes(rate), t, -(10**6)), axis=1)
        lengths = np.maximum(np.round(length * np.exp(self.noise() * self.uniform(0, 0.8))), 1)
        return Spells(t - began < np.take_along_axis(lengths, began.clip(0), axis=1), began.clip(0))


@cached_njit()
def fading(shocks: np.ndarray, memory: np.ndarray) -> np.ndarray:
    """The sum of the shocks so far, each of which fades by e in `memory` periods."""
    total = shocks.astype(np.float64)
    for row in range(len(total)):
        kept = np.exp(-1 / memory[row, 0])
        for t in range(1, total.shape[1]):
            total[row, t] += kept * total[row, t - 1]
    return total
