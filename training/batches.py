"""Batches for training: simulated series of one shape, with their effects estimated as csrl estimates a user's."""

import warnings
from collections.abc import Iterator
from itertools import cycle
from typing import NamedTuple

import numpy as np

from csrl_duck.frequency import DAY, FORTNIGHT, FOUR_WEEKS, MONTH, QUARTER, WEEK, YEAR, Frequency
from csrl_duck.prior.dates import LEAST_PAST, Dates, Window
from csrl_duck.prior.inputs import Histories, Inputs, inputs_of
from csrl_duck.seasons.effects import PARTS, Calendar, decompose
from csrl_duck.seasons.plans import Plans
from training.simulator import Clock, Simulated, simulate

ROUND = ((DAY,), (WEEK,), (DAY,), (MONTH,), (WEEK,), (DAY, DAY, WEEK, MONTH, FORTNIGHT, FOUR_WEEKS, QUARTER, YEAR))
"""One step of training takes a batch for each of these, of any of its frequencies."""

_MOST_ASKED = 16
"""Steps that are asked about. Neighbouring ones teach much the same, so a long horizon is sampled."""
_LONG_HORIZONS = 0.2
"""The share of batches that look up to a year ahead by days, and up to three by longer periods."""
_ASKED_COST = 5
"""The arithmetic for a future period, in past periods."""
_CANDIDATES, _TELLING_ODDS = 3, 10
"""Series that are simulated for each one that is trained on, and how much likelier a telling one is to be chosen."""
_CLEAR_CHANGE = 2
"""In standard deviations."""
_PEAK, _PEAK_WEIGHT = 2.5, 10
"""A period whose date promises this multiple of the usual demand weighs this much, as more money rests on it."""
_DAYS_A_YEAR = 365


class Batch(NamedTuple):
    inputs: Inputs
    target: np.ndarray
    """(series, asked, 1): standardised demand, or NaN."""
    sold_nothing: np.ndarray
    weight: np.ndarray


def batches(random: np.random.Generator, size: int) -> Iterator[Batch]:
    """Each has about `size` periods in all."""
    for frequencies in cycle(ROUND):
        yield batch(random, frequencies[random.integers(len(frequencies))], size)


def batch(random: np.random.Generator, frequency: Frequency, size: int) -> Batch:
    past = LEAST_PAST + int((frequency.context + 1 - LEAST_PAST) * random.random() ** 1.5)
    longest = frequency.year * (1 if frequency.daily else 3) if random.random() < _LONG_HORIZONS else frequency.long
    ahead = round(np.exp(random.uniform(np.log(frequency.short), np.log(max(longest, frequency.long)))))
    steps = 1 + np.sort(random.permutation(ahead)[:_MOST_ASKED])
    clock = Clock.draw(random, frequency, past, ahead)
    window = Window(frequency, clock.edges[1:] - 1, past, steps)
    count = max(size // (past + _ASKED_COST * len(steps)), 2)
    series = _most_telling(random, simulate(random, _CANDIDATES * count, clock), count, window)
    histories = histories_of(series, clock)
    inputs, scaling = inputs_of(histories, window)
    demand = (series.demand * frequency.mean_days / clock.lengths)[:, window.asked, None]
    # An item that has never sold gets its forecast from similar ones.
    has_sold = np.nansum(series.demand[:, :past], axis=1)[:, None, None] > 0
    target = np.where(has_sold, scaling.standardise(demand), np.nan).astype(np.float32)
    weight = np.where(histories.effects[:, window.asked, 1:2] > np.log(_PEAK), _PEAK_WEIGHT, 1)
    return Batch(inputs, target, demand == 0, weight)


def _most_telling(random: np.random.Generator, series: Simulated, count: int, window: Window) -> Simulated:
    """A sample that favours what is rare and hard: a level that has just changed, or a peak that is due again.

    It goes by the history alone, so what follows a given history is as likely as before.
    """
    roots, frequency = np.sqrt(series.demand[:, : window.past]), window.frequency
    with warnings.catch_warnings(action="ignore"):  # Some have no known demand there.
        telling = np.zeros(len(roots), bool)
        for span in (frequency.short, frequency.medium):
            before = roots[:, -7 * span : -2 * span]
            for lately in (roots[:, -2 * span : -span], roots[:, -span:]):
                change = np.abs(np.nanmean(lately, axis=1) - np.nanmean(before, axis=1))
                telling |= change > _CLEAR_CHANGE * np.nanstd(before, axis=1)
        year = round(_DAYS_A_YEAR / frequency.mean_days)
        due = window.asked[(window.asked >= 2 * year) & (window.steps <= year)]
        twice = np.minimum(roots[:, due - year], roots[:, due - 2 * year])
        telling |= (twice**2 > _PEAK * np.nanmean(roots**2, axis=1, keepdims=True)).any(axis=1)
    odds = np.where(telling, _TELLING_ODDS, 1.0)
    chosen = random.choice(len(odds), count, replace=False, p=odds / odds.sum())
    return Simulated(*(each[chosen] for each in series))


def histories_of(series: Simulated, clock: Clock) -> Histories:
    """All that a forecaster could know at the origin."""
    past, calendar = clock.past, _calendar(clock)
    whole = np.nansum(series.demand[:, :past] % 1, axis=1) == 0
    demand = np.where(clock.t < past, series.demand * clock.frequency.mean_days / clock.lengths, np.nan)
    group, in_stock = np.where(clock.t < past, series.group, np.nan), np.where(series.capped, np.nan, demand)
    no_groups, no_plans = np.zeros((*group.shape, 0, len(PARTS))), np.zeros((*group.shape, 0))
    of_group = decompose(group, calendar, no_groups, no_plans).calendar
    plans = Plans.standardise(series.plans, np.isfinite(in_stock))
    own = decompose(in_stock, calendar, of_group[:, :, None], plans.values)
    logs = own.calendar
    effects = np.dstack([logs[..., 0], logs[..., 1:-1].sum(axis=2), logs[..., -1], np.log(plans.factors(own.slopes))])
    return Histories(
        demand[:, :past],
        series.capped[:, :past],
        own.by_chance[:, :past],
        whole,
        group[:, :past],
        series.plans,
        effects,
    )


def _calendar(clock: Clock) -> Calendar:
    """The terms of sql/features/seasons/calendar_terms.sql, for a user who names no country."""
    frequency, last = clock.frequency, Dates.of(clock.edges[1:] - 1)
    terms = {}
    if frequency.daily:
        terms = {
            "weekday": last.weekday,
            "day_of_month": np.where(last.to_month_end < 3, 30 - last.to_month_end, last.of_month),
        }
    elif frequency.days == 7:
        terms = {"day_of_month": (last.of_month + 1) // 4}
    if frequency.year > 1 and clock.past >= frequency.year + frequency.medium:
        from_eve = (last.easter + 1) // frequency.days
        near_easter = np.where(
            frequency.days <= 14, (last.easter >= -14) & (last.easter < 7 + frequency.days), from_eve == 0
        )
        terms["feast"] = np.where(near_easter, from_eve + 14, -1)
        if frequency.daily:
            terms |= {"time_of_year": last.of_year, "weekday_of_month": last.weekday_of_month}
        elif frequency.months:
            terms["time_of_year"] = last.weekday_of_month // 35
        else:
            terms["time_of_year"] = np.minimum((last.of_year + 7) % 366 // frequency.days, frequency.year - 1)
    return Calendar(frequency, clock.t - clock.past + 1, np.ones(len(clock.t)), terms)
