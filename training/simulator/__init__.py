"""Simulated demand on the real calendar: all that the prior believes before it sees a user's data.

Each series is an item, and has a group of related items to itself. `calendar`, `levels`, `plans` and `sales` each hold
one kind of belief, a function for each event. Their numbers say how common an event is and how large. They are
judgements about shops, and wide on purpose: the network learns to tell from a history which of them apply.
"""

from typing import NamedTuple

import numpy as np

from training.simulator import calendar, levels, plans, sales
from training.simulator.clock import Clock
from training.simulator.dice import Dice

_STAPLES = 0.14
"""The share of series that are all but steady, until something clear happens. In the others an event is blurred by all
the rest, and too few of them would teach what it means."""


class Simulated(NamedTuple):
    """Arrays are (series, periods). Demand is NaN where it is unknown."""

    demand: np.ndarray
    capped: np.ndarray
    group: np.ndarray
    plans: np.ndarray
    """(series, periods, plans). A column that is kept from the forecaster is 0."""


class _Course(NamedTuple):
    """The mean demand of an item or a group, before its plans and its luck."""

    log_mean: np.ndarray
    holidays: np.ndarray
    """The share of each period's days that a planner would flag as holidays."""
    liveliness: np.ndarray
    """A factor on its drifts and its luck. Staples are calm, and fashions are not."""


def simulate(random: np.random.Generator, series: int, clock: Clock) -> Simulated:
    dice = Dice(random, series, len(clock.t))
    staple = dice.some(_STAPLES)
    shared, own = _course(dice, clock, staple, 0.3), _course(dice, clock, staple, 0.5)
    common = shared.log_mean + dice.noise() * dice.size(0.005, 0.15) * shared.liveliness
    loading = dice.normal(1, 0.35) * dice.some(0.85)
    own_share = dice.size(0.1, 1) * np.minimum(shared.liveliness / own.liveliness, 1.5)
    own_share = np.where(staple | (loading == 0), 1, own_share)
    promotions, *other_plans = (
        plan(dice, clock) for plan in (plans.promotions, plans.side_events, plans.weather, plans.fixtures)
    )
    age = np.where(staple & dice.some(0.7), clock.t, _ages(dice, clock))
    # A record may also begin late because nobody kept one. Then the group has none either.
    unkept = dice.some(0.3)
    launched = ~staple & (age[:, :1] < 0) & (~unkept | dice.some(0.2))
    level = dice.size(0.05, 3000 if clock.frequency.daily else 30_000)

    log_mean = (
        loading * common + own_share * own.log_mean + levels.run_down(dice, clock) * dice.some(0.06 + 0.1 * staple)
    )
    log_mean += launched * sum(launch(dice, clock, age.clip(0)) for launch in levels.LAUNCHES)
    log_mean += promotions.log_effect + sum(plan.log_effect for plan in other_plans)
    log_mean += sales.scatter(dice, level, shared.liveliness)
    log_group = common + own.log_mean * dice.size(0.003, 0.3) + dice.noise() * dice.size(0.002, 0.15)
    log_group += promotions.log_effect * dice.uniform(0.3, 1) * dice.some(0.4)

    closed, refitting = sales.closed_days(dice, clock, shared.holidays), sales.refits(dice, clock)
    selling = ~(closed | refitting | sales.off_sale(dice, clock, level))
    mean = level * np.exp(log_mean.clip(-9, 6)) * clock.lengths / clock.frequency.mean_days
    demand = selling * (sales.freaks(dice, sales.units(dice, mean, level)) + sales.bulk_orders(dice, clock, level))
    stock = sales.stock(dice, clock, demand)
    sold = np.minimum(demand, stock) * np.where(dice.some(0.15), dice.size(0.01, 100), 1)
    unknown = (age < 0) | sales.unrecorded(dice, clock) | closed & dice.some(0.5)
    group = np.exp(log_group.clip(-8, 8)) * ~(refitting | closed & dice.some(0.5))
    no_group = dice.some(0.2) | (age < 0) & unkept

    told = dice.some(0.55)
    columns = [
        promotions.column * told * dice.some(0.85),
        *(plan.column * told * dice.some(0.55) for plan in other_plans[:-1]),
        other_plans[-1].column,
        shared.holidays * told * dice.some(0.6),
        closed * dice.some(0.4),
    ]
    return Simulated(
        np.where(unknown, np.nan, sold), demand > stock, np.where(no_group, np.nan, group), np.dstack(columns)
    )


def _course(dice: Dice, clock: Clock, staple: np.ndarray, chance_of_news: float) -> _Course:
    strength, sharpness = dice.size(0.15, 2), dice.size(0.1, 1.6) * dice.some(0.8)
    liveliness = np.where(staple, dice.size(0.01, 0.3), strength)
    holidays = calendar.holidays(dice, clock)
    # No year repeats the last exactly.
    unlike = dice.size(0.02, 0.5) * np.where(staple, 0.3, 1)
    this_year = clock.by_day(1 + dice.swings(clock.periods_in(dice.size(10, 1500))) * unlike)
    yearly = (calendar.season(dice, clock) + calendar.december(dice, clock)) * liveliness
    # A sale that had not been seen twice would only teach that the future is full of surprises.
    due = staple & dice.some(0.3 * (clock.past > 2 * clock.year))
    daily = (yearly + holidays * sharpness * strength + calendar.yearly_sale(dice, clock, due)) * this_year
    daily += calendar.pay_days(dice, clock) * liveliness
    daily += calendar.weekdays(dice, clock) * np.where(dice.some(0.5), liveliness, strength)
    daily += calendar.selling_window(dice, clock)

    drift = sum(drift(dice, clock) for drift in levels.DRIFTS) * np.where(dice.some(0.35), dice.size(0.15, 1), 1)
    log_mean = np.log(clock.by_period(np.exp(daily.clip(-8, 4)))) + drift * liveliness
    log_mean += sum(shock(dice, clock) for shock in levels.SHOCKS)
    log_mean += staple * dice.some(chance_of_news) * levels.news(dice, clock)
    log_mean += staple * dice.some(0.25) * levels.long_trend(dice, clock)
    log_mean += staple * dice.some(0.7 * chance_of_news) * levels.false_alarms(dice, clock)
    log_mean -= log_mean[:, clock.past - 1, None]
    last_year = np.exp(log_mean[:, max(clock.past - clock.year, 0) : clock.past].clip(-30, 30)).mean(
        axis=1, keepdims=True
    )
    return _Course(
        log_mean - np.log(last_year), clock.by_period((np.abs(holidays) > 0.8) & (sharpness > 0)), liveliness
    )


def _ages(dice: Dice, clock: Clock) -> np.ndarray:
    """Periods since each item's launch. Four in ten came after the history began, most of them lately."""
    at_origin = np.where(dice.some(0.5), dice.size(1, clock.past), dice.uniform(1, clock.past))
    return clock.t - dice.some(0.4) * np.floor(clock.past + 1 - at_origin).clip(max=clock.past - 1)
