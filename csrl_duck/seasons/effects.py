"""Splits demand into a slow level and the factors of the calendar and the plans.

demand = year's level · season · short terms · plans. The short terms, such as the weekday or the day before Easter,
are set against the level of the weeks around them. The season is that local level against the year's.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from csrl_duck.frequency import Frequency
from csrl_duck.models.state import State
from csrl_duck.seasons.credibility import Term
from csrl_duck.seasons.loadings import refit
from csrl_duck.seasons.smoothing import blurred, ratio, year_level

_PASSES = 4


PARTS = ("weekday", "day_of_month", "feast", "holiday", "date", "season")
_LEAST_FACTOR = 1e-3


class Effects(NamedTuple):
    """The calendar's effects are logarithms of factors, each estimated without the period's own demand."""

    calendar: np.ndarray
    """(series, periods, `PARTS`)"""
    slopes: np.ndarray
    """(series, plans): the logarithm of the factor for each unit of a plan."""
    common: State
    """What the series have in common, which is the prior for others."""


@dataclass(frozen=True)
class Calendar:
    frequency: Frequency
    t: np.ndarray
    length: np.ndarray
    """How long each period is against the shortest."""
    terms: dict[str, np.ndarray]
    """Each period's cell in each term, from sql/seasons/calendar_terms.sql."""

    def recency(self, years: float) -> np.ndarray:
        return 0.5 ** (np.maximum(-self.t, 0) / (years * self.frequency.year))


def decompose(
    demand: np.ndarray,
    calendar: Calendar,
    groups: np.ndarray,
    plans: np.ndarray,
    falling: int | None = None,
    common: State | None = None,
) -> Effects:
    """`demand` is NaN where unknown. `groups` (series, periods, groups, parts) has the calendar's effects on each
    series' groups. `plans` is (series, periods, plans), and plan `falling` never raises demand.
    """
    given: dict[str, Any] = common or {}
    found = {}
    known, sold, reach = np.isfinite(demand), np.nan_to_num(demand), calendar.frequency.reach
    count, usual = groups.shape[2], ratio(sold.sum(axis=1), known.sum(axis=1))[:, None]
    # The first group is all items. The others depart from it, and overlap.
    shared = np.where(np.arange(count), 0.5, 1.0)
    drivers = np.concatenate([groups[..., :-1].sum(axis=3), plans], axis=2)
    start = np.r_[shared, np.zeros(plans.shape[2])]
    loadings = np.tile(np.asarray(given.get("loadings", start)), (len(demand), 1))
    sudden = drivers - ratio(blurred(drivers * known[..., None], reach), blurred(known * 1.0, reach)[..., None])
    fitted = {name: np.ones_like(sold) for name, cells in calendar.terms.items() if cells.max() >= 0}
    terms, length = {}, sold.shape[1]

    def fit(sold: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        short = np.exp((drivers @ loadings[..., None])[..., 0].clip(-5, 5)) * np.prod(list(fitted.values()), axis=0)
        local = ratio(blurred(sold, reach), blurred(short * known, reach))
        return local * short, local

    def weights(expected: np.ndarray, years: float) -> np.ndarray:
        """A ratio to a small number says little."""
        return known * np.minimum(ratio(2 * expected, usual), 1) * calendar.recency(years)

    # A peak would raise the level around it and so hide part of itself. The first pass gets a level without peaks.
    tamed = sold
    for _ in range(3):
        expected = fit(tamed)[0]
        unrest = ratio(np.abs(sold - expected).sum(axis=1, where=known), sold.sum(axis=1))[:, None]
        tamed = np.minimum(sold, expected * (1 + 3 * unrest + 30 * unrest**3))

    all_year = ((expected > 0.1 * usual) & known).sum(axis=1, keepdims=True) > 0.6 * known.sum(axis=1, keepdims=True)
    for number in range(_PASSES):
        expected = fit(sold if number else tamed)[0]
        if drivers.shape[2]:
            loadings, found["loadings"] = refit(
                loadings, sudden, ratio(sold, expected), weights(expected, 2), start, given.get("loadings"), alike=2
            )
            if falling is not None:
                loadings[:, count + falling] = loadings[:, count + falling].clip(max=0)
            expected = fit(sold if number else tamed)[0]
        for name in fitted:
            others = expected / fitted[name]
            weight = weights(others, 0.5 if name == "weekday" else 4)
            # In a short season, the days of the month cannot be told from the time of the year.
            weight *= all_year if name.endswith("_of_month") else 1
            terms[name] = Term.fit(ratio(sold, others), weight, calendar.terms[name], given.get(name))
            fitted[name], found[name] = terms[name].factors(length), np.array(terms[name].common_spread)
            expected = others * fitted[name]

    season = np.ones_like(sold)
    if "time_of_year" in calendar.terms:
        local = fit(sold)[1]
        level = year_level(local, known, calendar.frequency.year)
        weight, borrowed, alike = weights(level, 4), np.tile(shared, (len(demand), 1)), 3 * reach
        for _ in range(_PASSES if count else 0):
            missed = ratio(local, level * season)
            borrowed, found["seasons"] = refit(
                borrowed, groups[..., -1], missed, weight, shared, given.get("seasons"), 2 * alike
            )
            season = np.exp((groups[..., -1] @ borrowed[..., None])[..., 0].clip(-5, 5))
        weight, cells = weight * np.minimum(2 * season, 1), calendar.terms["time_of_year"]
        own = Term.fit(ratio(local, level * season), weight, cells, given.get("season"), alike)
        season, found["season"] = season * own.factors(length, unseen=True), np.array(own.common_spread)

    parts = (groups * loadings[:, None, :count, None]).sum(axis=2)
    for name, term in terms.items():
        parts[..., PARTS.index(name if name in PARTS else "date")] += np.log(term.factors(length, unseen=True))
    parts[..., -1] = np.log(np.maximum(season, _LEAST_FACTOR))
    return Effects(parts.clip(np.log(_LEAST_FACTOR), 5), loadings[:, count:], found)
