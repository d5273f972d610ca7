"""What we believe about the level of demand. Each function gives a logarithm for every series and period."""

import numpy as np

from training.simulator.clock import Clock
from training.simulator.dice import Dice, fading


def swings(dice: Dice, clock: Clock) -> np.ndarray:
    """Good and bad runs that pass, over some periods and over some months."""
    brief = dice.swings(dice.size(0.4, 4)) * dice.size(0.01, 0.25) * dice.some(0.8)
    return brief + dice.swings(dice.size(0.03, 0.6) * clock.year) * dice.size(0.015, 0.35) * dice.some(0.8)


def wandering(dice: Dice, clock: Clock) -> np.ndarray:
    """A random walk: changes that last."""
    return dice.noise().cumsum(axis=1) / clock.year**0.5 * dice.size(0.015, 0.5) * dice.some(0.75)


def trend(dice: Dice, clock: Clock) -> np.ndarray:
    """Steady growth, and growth that turns."""
    steady = clock.t / clock.year * dice.normal() * dice.size(0.02, 0.3) * dice.some(0.6)
    turning = dice.swings(dice.size(0.1, 3) * clock.year).cumsum(axis=1) / clock.year
    return steady + turning * dice.size(0.02, 0.5) * dice.some(0.35)


def jumps(dice: Dice, clock: Clock) -> np.ndarray:
    """Some fade in weeks, and some last."""
    shocks = dice.sometimes(dice.size(0.1, 4) / clock.year) * dice.noise()
    return fading(shocks, dice.size(0.1, 100) * clock.year) * dice.size(0.08, 0.8) * dice.some(0.45)


DRIFTS = (swings, wandering, trend, jumps)
"""These are as large as an item, or its group, is lively."""


def listings(dice: Dice, clock: Clock) -> np.ndarray:
    """A customer, an outlet or a place on the shelf is won or lost, for good."""
    changes = dice.sometimes(dice.size(0.1, 1.5) / clock.year) * dice.noise()
    return changes.cumsum(axis=1).clip(-3, 3) * dice.size(0.2, 1.3) * dice.some(0.15)


def bursts(dice: Dice, clock: Clock) -> np.ndarray:
    """A rush or a slump, which ends as suddenly as it began. Most last for days, and a few for a season."""
    days = np.where(dice.some(0.85), dice.size(2, 14), dice.size(14, 100))
    spells = dice.spells(dice.size(0.1, 3) / clock.year * np.minimum(14 / days, 1) ** 0.5, clock.periods_in(days))
    return spells.on * spells.hold(dice.noise()) * dice.size(0.1, 1.3) * dice.some(0.2)


SHOCKS = (listings, bursts)
"""These befall the calmest item or group too."""


def news(dice: Dice, clock: Clock) -> np.ndarray:
    """One clear change, lately: up, down or to nothing. Half of them last. A stop passes more slowly than a rush."""
    age = clock.t - clock.past + np.floor(dice.size(1, clock.past / 2))
    stops = dice.some(0.2)
    days = np.where(stops, dice.size(3, 90), np.where(dice.some(0.85), dice.size(2, 14), dice.size(14, 100)))
    lasts = dice.some(np.where(stops, 0.25, 0.5))
    size = np.where(stops, -9, np.sign(dice.normal()) * dice.size(0.2, 1.8))
    return size * ((age >= 0) & (lasts | (age < clock.periods_in(days))))


def false_alarms(dice: Dice, clock: Clock) -> np.ndarray:
    """Single odd periods, most of them spikes. At any age they are several times as common as `news` that lasts."""
    ago = clock.past - clock.t
    size = dice.uniform(0.4, 4) * np.where(dice.some(0.8), 1, -1) * np.exp(dice.noise() * dice.uniform(0, 0.2))
    return dice.sometimes((ago > 0) * dice.uniform(0.1, 0.6) / ago.clip(1)) * size


def long_trend(dice: Dice, clock: Clock) -> np.ndarray:
    """Growth or decline that holds for years, by a share or by so many units a period."""
    change = (clock.t - clock.past) / max(clock.past, 2 * clock.year) * dice.normal() * dice.size(0.3, 1.5)
    return np.where(dice.some(0.5), change, np.log((1 + change).clip(0.02)))


def novelty(dice: Dice, clock: Clock, age: np.ndarray) -> np.ndarray:
    """A new item starts above or below the level that it will keep, and may then fade."""
    at_first = dice.normal(0, 0.9) * np.exp(-age / dice.size(1, max(clock.year / 2, 1)))
    return (at_first - dice.some(0.3) * np.minimum(age / (dice.size(0.2, 3) * clock.year), 4)) * dice.some(0.5)


def adoption(dice: Dice, clock: Clock, age: np.ndarray) -> np.ndarray:
    """Buyers and outlets take a new item up over months, from a small start."""
    return -dice.uniform(0.5, 4) * np.exp(-age / (dice.size(0.05, 0.7) * clock.year)) * dice.some(0.2)


def life_cycle(dice: Dice, clock: Clock, age: np.ndarray) -> np.ndarray:
    """A rise, a peak and a long decline, in the shape of a gamma density."""
    stage = (age + 1) / (dice.size(0.1, 1.5) * clock.year)
    return (dice.uniform(0.3, 2.5) * (np.log(stage) + 1 - stage)).clip(-9) * dice.some(0.2)


LAUNCHES = (novelty, adoption, life_cycle)
"""These befall an item that was launched within its history."""


def run_down(dice: Dice, clock: Clock) -> np.ndarray:
    """Demand falls in a straight line, to nothing."""
    periods = dice.size(0.1, 3) * max(clock.year, clock.past)
    left = (clock.past - clock.t) / periods + dice.uniform(-0.3, 1)
    return np.log(left.clip(1e-4, 1))
