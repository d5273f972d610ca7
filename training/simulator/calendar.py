"""What we believe the calendar does to demand. Each function gives a logarithm for every series and day."""

import numpy as np

from csrl_duck.prior.dates import CHRISTMAS, NEW_YEAR, bell, circular
from training.simulator.clock import Clock
from training.simulator.dice import Dice

_YEAR = np.arange(366)
_MAY_DAY = 121
_EASTER_DAYS = (-2, 0, 1, -47)
"""Good Friday, Easter Sunday and Monday, and Carnival."""


def season(dice: Dice, clock: Clock) -> np.ndarray:
    """A few waves a year. The shorter ones are weaker."""
    harmonics = np.arange(1, 17)
    angles, strength = 2 * np.pi * harmonics[:, None] * _YEAR / 366, harmonics ** -dice.uniform(0.6, 2.5)
    waves = sum((dice.over(len(harmonics)).noise() * strength) @ wave(angles) for wave in (np.cos, np.sin))
    return (waves * dice.size(0.03, 0.6) * dice.some(0.8))[:, clock.days.of_year]


def december(dice: Dice, clock: Clock) -> np.ndarray:
    """The weeks before Christmas, which more often raise demand than lower it."""
    shape = bell(_YEAR - dice.uniform(345, 357), dice.uniform(5, 16))
    return (shape * dice.normal(0.5, 0.6) * dice.size(0.3, 1.2) * dice.some(0.4))[:, clock.days.of_year]


def holidays(dice: Dice, clock: Clock) -> np.ndarray:
    """On fixed dates, around Easter, and on such days as the fourth Friday of November."""
    days = clock.days
    fixed = _peaks(dice, 366, (CHRISTMAS, NEW_YEAR, _MAY_DAY, *[None] * 5))[:, days.of_year]
    moving = (_peaks(dice, 600, _EASTER_DAYS) * dice.some(0.5))[:, days.easter]
    floating = (_peaks(dice, 12 * 35, [None] * 3) * dice.some(0.4))[:, days.weekday_of_month]
    return fixed + moving + floating


def yearly_sale(dice: Dice, clock: Clock, due: np.ndarray) -> np.ndarray:
    """A fair or a clearance: some days at a multiple of the usual demand, on the same dates each year.

    The series for which it is `due` all have one, which falls among the future periods.
    """
    future = clock.days.of_year[clock.lengths[: clock.past].sum() :]
    first_day = np.where(due, dice.random.choice(future, due.shape), dice.uniform(0, 366))
    during = (_YEAR - first_day) % 366 < dice.size(1, 14)
    return (during * dice.size(0.4, 2.7) * (due | dice.some(0.1)))[:, clock.days.of_year]


def pay_days(dice: Dice, clock: Clock) -> np.ndarray:
    peaks = _peaks(dice, 31, [None] * 2) * dice.size(0.03, 0.9) * dice.some(0.3)
    month_end = np.exp(-np.arange(31) / dice.uniform(0.3, 3)) * dice.normal(0, 0.2) * dice.some(0.15)
    return peaks[:, clock.days.of_month] + month_end[:, clock.days.to_month_end]


def weekdays(dice: Dice, clock: Clock) -> np.ndarray:
    """The weekend differs most. The pattern waxes and wanes, and each weekday drifts by itself."""
    week = dice.over(7).noise() * dice.uniform(0.2, 1) + dice.normal(0, 1.5) * (np.arange(7) >= 5)
    pattern = (week * dice.size(0.03, 0.5) * dice.some(0.92))[:, clock.days.weekday]
    if not clock.frequency.daily:
        return pattern
    weeks, memory = dice.over(dice.periods // 7 + 1), dice.size(3, 100)
    drift = np.dstack([weeks.swings(memory) for _ in range(7)]).reshape(dice.series, -1)[:, : dice.periods]
    waxing = 1 + dice.swings(dice.size(30, 500)) * dice.uniform(0, 0.3)
    return pattern * waxing + drift * dice.size(0.01, 0.15) * dice.some(0.6)


def selling_window(dice: Dice, clock: Clock) -> np.ndarray:
    """Some items sell for only a part of each year."""
    overdue = ((_YEAR - dice.uniform(0, 366)) % 366 - dice.size(20, 220)) / dice.size(0.1, 20)
    return (-4 * (1 + np.tanh(overdue / 2)) * dice.some(0.025))[:, clock.days.of_year]


def _peaks(dice: Dice, cycle: int, places: tuple[int | None, ...] | list[None]) -> np.ndarray:
    """(series, cycle): events, each with a run-up, a day and an aftermath. One with no place falls anywhere."""
    total, observed = np.zeros((dice.series, cycle)), dice.uniform(0.1, 1)
    for place in places:
        day = np.floor(dice.uniform(0, cycle)) if place is None else place
        away = circular(np.arange(cycle) - day, cycle)
        on_the_day = (away == 0) * (dice.normal(0, 1.3) * dice.some(0.8) - 0.2)
        height = np.where(
            away < 0, dice.normal(0, 0.6) * dice.some(0.5) + 0.2, dice.normal(0, 0.5) * dice.some(0.4) - 0.1
        )
        around = (away != 0) * height * np.exp(-np.abs(away) / np.where(away < 0, dice.size(1, 15), dice.size(1, 7)))
        total += dice.some(observed) * (on_the_day + around)
    return total
