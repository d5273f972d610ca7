"""Splits demand into a slow level and the factors of the calendar and the plans: a multiplicative decomposition.

    demand = trend · season · short terms · plans

The short terms, such as the weekday or the day before Easter, and the plans are fitted by backfitting, against the
level of the weeks around them. That local level is then split into the trend and the season.

The time of year is in both: as a short term it finds single dates, and in the season what lasts for weeks.

A series borrows the calendar's effects from its groups, by a regression. Its own departures from those are
credibility estimates.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod
from typing import NamedTuple

import numpy as np

from csrl_duck.frequency import Frequency
from csrl_duck.models.state import State
from csrl_duck.seasons.credibility import LEAST_FACTOR, Term
from csrl_duck.seasons.regression import LARGEST_LOG, Coefficients, Regression, multipliers
from csrl_duck.seasons.smoothing import kernel_ratio, ratio, trend
from csrl_duck.seasons.spikes import by_chance

PARTS = ("weekday", "day_of_month", "feast", "holiday", "date", "season")
"""A term belongs to the part of its name, or else to "date". Both feasts are one part."""

_PASSES = 4
"""A peak of many days is first taken for a high level, and each pass gives back only part of it."""
_HALF_LIFE, _WEEKDAY_HALF_LIFE = 4, 0.5
"""In years. A weekday comes round so often that its factor can afford to follow changes."""
_FULL_WEIGHT = 0.5
"""A ratio to a small fit is noisy. Below this share of the series' mean, its weight falls with the fit."""
_OUTLIER = 3
"""Mean absolute deviations above the fit at which demand is winsorised."""
_DESIGN_EFFECT = 2
"""Errors are autocorrelated, so about this many periods are worth one independent period."""
_SMOOTHED = 3
"""The local level has about one independent value in this many bandwidths, which is its kernel's effective width."""


class Effects(NamedTuple):
    calendar: np.ndarray
    """(series, periods, `PARTS`): the logarithms of the factors.

    A cell's mean leaves out the period's own demand. The level, β, τ² and the groups' effects rest on too many periods
    for that to matter.
    """
    slopes: np.ndarray
    """(series, plans): the logarithm of the factor for each unit of a plan."""
    by_chance: np.ndarray
    """(series, periods): the spikes that were left out."""
    common: State
    """The pooled estimates, which are the priors for other series: τ² of each term, and μ of each regression."""


@dataclass(frozen=True)
class Calendar:
    frequency: Frequency
    t: np.ndarray
    length: np.ndarray
    """How long each period is against the shortest."""
    terms: dict[str, np.ndarray]
    """Each period's cell in each term, from sql/features/seasons/calendar_terms.sql."""


class _History:
    """The demand of some series, with 0 in `sold` where it is not `known`."""

    def __init__(self, demand: np.ndarray, calendar: Calendar) -> None:
        self.calendar, self.bandwidth = calendar, calendar.frequency.bandwidth
        self.known, self.sold = np.isfinite(demand), np.nan_to_num(demand)
        self.mean = ratio(self.sold.sum(axis=1), self.known.sum(axis=1))[:, None]

    def level(self, sold: np.ndarray, factors: np.ndarray) -> np.ndarray:
        """What the periods nearby sold, for each unit of their factors."""
        return kernel_ratio(sold, factors * self.known, self.bandwidth)

    def weights(self, fit: np.ndarray, half_life: float = _HALF_LIFE) -> np.ndarray:
        """Of the ratios of demand to this fit."""
        years_ago = np.maximum(-self.calendar.t, 0) / self.calendar.frequency.year
        return self.known * np.minimum(ratio(fit / _FULL_WEIGHT, self.mean), 1) * 0.5 ** (years_ago / half_life)

    def winsorised(self, fit: np.ndarray) -> np.ndarray:
        deviation = ratio((np.abs(self.sold - fit) * self.known).sum(axis=1), self.sold.sum(axis=1))
        return np.minimum(self.sold, fit * (1 + _OUTLIER * deviation[:, None]))

    def less_local_mean(self, regressors: np.ndarray) -> np.ndarray:
        """The level absorbs a regressor's slow part, so only the rest tells of its effect (Frisch–Waugh–Lovell)."""
        known = self.known[..., None]
        return regressors - kernel_ratio(regressors * known, known, self.bandwidth)


class _ShortTerms(NamedTuple):
    terms: dict[str, Term]
    coefficients: Coefficients
    level: np.ndarray
    by_chance: np.ndarray


def decompose(
    demand: np.ndarray,
    calendar: Calendar,
    groups: np.ndarray,
    plans: np.ndarray,
    falling: Sequence[int] = (),
    common: State | None = None,
) -> Effects:
    """`demand` is NaN where unknown. `plans` is (series, periods, plans), and those `falling` never raise demand.

    `groups` (series, periods, groups, `PARTS`) has the calendar's effects on each series' groups, all items first.
    Priors that are not in `common` are estimated from these series.
    """
    history, priors, count = _History(demand, calendar), common or {}, groups.shape[2]
    terms, coefficients, level, chance = _short_terms(history, groups[..., :-1].sum(axis=3), plans, falling, priors)
    pooled = {"short_slopes": coefficients.pooled} | {name: term.pooled for name, term in terms.items()}

    logs = np.einsum("spgk,sg->spk", groups, coefficients.own[:, :count])
    for name, term in terms.items():
        part = name.removeprefix("lunar_")
        logs[..., PARTS.index(part if part in PARTS else "date")] += np.log(term.leave_one_out())
    logs[..., -1] = 0
    if "time_of_year" in calendar.terms:
        logs[..., -1], of_season = _season(history, level, groups[..., -1], priors)
        pooled |= of_season
    return Effects(logs.clip(np.log(LEAST_FACTOR), LARGEST_LOG), coefficients.own[:, count:], chance, pooled)


def _short_terms(
    history: _History, groups: np.ndarray, plans: np.ndarray, falling: Sequence[int], priors: State
) -> _ShortTerms:
    """Backfitting: the level, the regression and each term are fitted in turn, to what the others leave."""
    regressors, count = np.concatenate([groups, plans], axis=2), groups.shape[2]
    regression = Regression(history.less_local_mean(regressors), count, priors.get("short_slopes"), _DESIGN_EFFECT)
    coefficients = regression.start()
    cells = {name: cells for name, cells in history.calendar.terms.items() if cells.max() >= 0}
    terms: dict[str, Term] = {}
    factors = dict.fromkeys(cells, np.ones(1))

    def product() -> np.ndarray:
        return prod(factors.values(), start=multipliers(regressors, coefficients.own))

    def fitted(sold: np.ndarray) -> np.ndarray:
        short = product()
        return history.level(sold, short) * short

    # A peak raises the level around it, and so hides part of itself. The first pass takes a level without peaks.
    sold = history.winsorised(fitted(history.sold))
    for _ in range(_PASSES):
        fit = fitted(sold)
        coefficients = regression.step(coefficients.own, ratio(history.sold, fit), history.weights(fit))
        for plan in falling:
            coefficients.own[:, count + plan] = coefficients.own[:, count + plan].clip(max=0)
        fit = fitted(sold)
        without_dates = fit / prod((factors[name] for name in cells if name != "weekday"), start=np.ones(1))
        chance = by_chance(history.sold, history.known, without_dates, cells.values())
        sold = np.where(chance, without_dates, history.sold)
        for name in cells:
            others = fit / factors[name]
            weights = history.weights(others, _WEEKDAY_HALF_LIFE if name == "weekday" else _HALF_LIFE)
            terms[name] = Term.fit(ratio(sold, others), weights, cells[name], priors.get(name))
            factors[name] = terms[name].factors()
            fit = others * factors[name]
    return _ShortTerms(terms, coefficients, history.level(sold, product()), chance)


def _season(history: _History, level: np.ndarray, groups: np.ndarray, priors: State) -> tuple[np.ndarray, State]:
    """The logarithm of the season, by the ratio-to-moving-average method; and its pooled estimates."""
    yearly = trend(level, history.known, history.calendar.frequency.year)
    ratios, weights, width = ratio(level, yearly), history.weights(yearly), _SMOOTHED * history.bandwidth
    regression = Regression(groups, groups.shape[2], priors.get("season_slopes"), _DESIGN_EFFECT * width)
    coefficients = regression.start()
    for _ in range(_PASSES):
        coefficients = regression.step(coefficients.own, ratios / multipliers(groups, coefficients.own), weights)
    borrowed = multipliers(groups, coefficients.own)
    own = Term.fit(ratios / borrowed, weights, history.calendar.terms["time_of_year"], priors.get("season"), width)
    return np.log(borrowed * own.leave_one_out()), {"season_slopes": coefficients.pooled, "season": own.pooled}
