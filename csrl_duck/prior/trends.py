"""Two classical readings of where a series is heading: straight lines, and a single step.

Attention averages past periods, and so is poor at both. Each reading gives guesses at the future's z, as
(series, asked, guesses), and figures by which the network can judge them, as (series, figures).
"""

from typing import NamedTuple

import numpy as np

_LEAST_VARIANCE = 1e-3


class Reading(NamedTuple):
    guesses: np.ndarray
    evidence: np.ndarray


def lines(z: np.ndarray, seen: np.ndarray, steps: np.ndarray, span: int) -> Reading:
    """Least squares with weights that fall by e in `span` periods. It guesses the line's end, and its damped rise."""
    t = np.arange(1 - z.shape[1], 1) / span
    weights = seen * np.exp(t.clip(-30))
    count = weights.sum(axis=1, keepdims=True) + 1e-6

    def mean(values: np.ndarray) -> np.ndarray:
        return (weights * values).sum(axis=1, keepdims=True) / count

    centre, level = mean(t), mean(z)
    spread, covariance = mean((t - centre) ** 2) + 0.01, mean((t - centre) * z)
    slope = covariance / spread
    noise = (mean((z - level) ** 2) - slope * covariance).clip(0) + _LEAST_VARIANCE
    t_statistic = slope * np.sqrt(spread * np.maximum(count - 1, 0) / noise)
    rise = slope * t_statistic**2 / (t_statistic**2 + 9)
    guesses = np.broadcast_arrays(level - rise * centre, rise * 2 * -np.expm1(-steps / (2 * span)))
    return Reading(np.dstack(guesses), np.hstack([t_statistic, np.log(noise) / 2]))


class ChangePoint(NamedTuple):
    """Each field is (series, 1). `age` and `length` count the periods that were seen since it, and before it."""

    age: np.ndarray
    length: np.ndarray
    new: np.ndarray
    old: np.ndarray
    new_variance: np.ndarray
    old_variance: np.ndarray

    @property
    def size(self) -> np.ndarray:
        """In standard deviations of one period."""
        squares = self.age * self.new_variance + self.length * self.old_variance
        return (self.new - self.old) / np.sqrt((squares + 1) / (self.age + self.length + 1))


def change_point(z: np.ndarray, seen: np.ndarray, span: int) -> ChangePoint:
    """The one that best splits the last `span` periods, by least squares."""
    z, seen = (each[:, : -span - 1 : -1].astype(float) for each in (z, seen))
    since = [(seen * z**power).cumsum(axis=1) for power in range(3)]
    before = [each[:, -1:] - each for each in since]
    explained = sum(total**2 / np.maximum(count, 1) for count, total, _ in (since, before))
    best = np.where(since[0] * before[0] > 0, explained, -1).argmax(axis=1)[:, None]

    def moments(sums: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        count, total, squares = (np.take_along_axis(each, best, axis=1) for each in sums)
        mean = total / np.maximum(count, 1)
        return count, mean, (squares - mean * total).clip(0) / np.maximum(count, 1) + _LEAST_VARIANCE

    (age, new, new_variance), (length, old, old_variance) = moments(since), moments(before)
    return ChangePoint(age, length, new, old, new_variance, old_variance)


def step(z: np.ndarray, seen: np.ndarray, steps: np.ndarray, span: int) -> Reading:
    """It guesses the level since the change point, if that stands out."""
    age, length, new, old, new_variance, old_variance = change = change_point(z, seen, span)
    size, clarity = change.size, age * length / (age + length + 1)
    belief = size**2 / (size**2 + 4) * size**2 * clarity / (size**2 * clarity + 20)
    lasted = steps / (steps + age)
    guesses = np.broadcast_arrays(belief * new, belief * (new - old) * lasted)
    evidence = [size, belief, np.log1p(age) / 2, np.log(new_variance / old_variance) / 2]
    return Reading(np.dstack(guesses), np.hstack(evidence))
