"""What we believe comes between the mean of demand and the figures in a sales table."""

import numpy as np

from training.simulator.clock import Clock
from training.simulator.dice import Dice, fading


def off_sale(dice: Dice, clock: Clock, level: np.ndarray) -> np.ndarray:
    """Outages end, and are commoner among slow items. A delisting does not end."""
    outages = dice.spells(dice.size(0.2, 5) / clock.year, dice.size(1, max(clock.year / 3, 1))).on
    delisted = dice.some(0.06) & (clock.t > dice.uniform(0.3, 1.3) * clock.past)
    return outages & dice.some(0.06 + 0.3 * (level < 60)) | delisted


def refits(dice: Dice, clock: Clock) -> np.ndarray:
    """The whole shop is shut for days or weeks."""
    days = dice.size(3, 90)
    spells = dice.spells(dice.size(0.2, 2) / clock.year, clock.periods_in(days))
    return spells.on & dice.some(0.03) & (days >= clock.frequency.days)


def closed_days(dice: Dice, clock: Clock, holidays: np.ndarray) -> np.ndarray:
    """On some weekdays, on some holidays, or at no fixed times. A longer period is never closed in these ways."""
    if not clock.frequency.daily:
        return np.zeros(holidays.shape, bool)
    weekdays = dice.over(7).sometimes(0.2 * dice.some(0.15))[:, clock.days.weekday]
    observed = dice.over(366).sometimes(0.5 * dice.some(0.2))[:, clock.days.of_year]
    return weekdays | (holidays > 0) & observed | dice.sometimes(dice.size(0.003, 0.7) * dice.some(0.05))


def scatter(dice: Dice, level: np.ndarray, liveliness: np.ndarray) -> np.ndarray:
    """The logarithm of each period's own luck, with heavy tails."""
    unrelated = dice.size(0.05, 0.8) * np.maximum(level / 20, 1) ** -0.15
    spread = np.where(dice.some(0.6), liveliness * dice.size(0.008, 0.3), unrelated)
    return dice.noise() * np.exp(dice.noise() * dice.uniform(0, 0.45)) * spread - spread**2 / 2


def units(dice: Dice, mean: np.ndarray, level: np.ndarray) -> np.ndarray:
    """Orders arrive at random, for one unit each or for lots of varying size. Some goods are weighed."""
    lot = np.where(dice.some(0.35), dice.size(1, 30) * np.maximum(level / 10, 1) ** dice.uniform(0, 0.7), 1)
    lot = np.minimum(lot, np.maximum(30 * level, 1))
    orders = dice.random.poisson(mean / lot)
    variation = np.exp(dice.noise() * (lot > 1) * dice.uniform(0.1, 1.1) / np.sqrt(np.maximum(orders, 1)))
    counted = np.maximum(np.round(orders * lot * variation), orders)
    return np.where(dice.some(np.where(level > 30, 0.3, 0.03)), np.where(dice.some(0.5), mean, np.round(mean)), counted)


def freaks(dice: Dice, demand: np.ndarray) -> np.ndarray:
    """Slips of the keyboard, and days like no other."""
    freak = dice.sometimes(dice.size(0.002, 0.04) * dice.some(0.3))
    return np.where(freak, np.round(demand * np.exp(1.2 * dice.noise())), demand)


def bulk_orders(dice: Dice, clock: Clock, level: np.ndarray) -> np.ndarray:
    """One large customer, who buys every so many days or weeks, or at random."""
    days = dice.size(7, 120)
    interval = np.round(clock.periods_in(np.where(dice.some(0.7), 7 * np.round(days / 7), days), least=2))
    regular = ((clock.t + np.floor(dice.uniform() * interval)) % interval == 0) & dice.some(0.03)
    buys = regular | dice.sometimes(dice.size(0.003, 0.08) * dice.some(0.05))
    return buys * np.round(level * dice.size(2, 50) * np.exp(dice.noise() * dice.uniform(0, 0.6)))


def stock(dice: Dice, clock: Clock, demand: np.ndarray) -> np.ndarray:
    """What there was to sell, in a shop that orders by recent demand. The future's demand is not capped."""
    usual = fading(demand, np.full((dice.series, 1), 10.0)) / 10
    limited = dice.some(0.12) & (clock.t > 10) & (clock.t < clock.past)
    return np.where(limited, np.round(usual * dice.size(0.9, 3) * np.exp(0.4 * dice.noise())), np.inf)


def unrecorded(dice: Dice, clock: Clock) -> np.ndarray:
    """Periods that are missing, singly or in a stretch."""
    stretches = dice.spells(2 / dice.periods, dice.size(1, max(clock.year / 4, 1))).on
    return dice.sometimes(dice.size(0.005, 0.3) * dice.some(0.2)) | stretches & dice.some(0.1)
