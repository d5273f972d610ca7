"""Splits a day's demand among its parts.

Given a day's total, a part's units are beta-binomial: each sale falls in it by chance, and the chance itself varies
from day to day. Sales of several units at once widen that further.
"""

from math import exp, lgamma, sqrt

import numpy as np

from csrl_duck.compiled import cached_njit
from csrl_duck.levels import LEVELS
from csrl_duck.models.partition import Partition

KINDS = 8
"""The weekdays from Monday, and public holidays."""

# So that no part that is open gets a share of 0.
_MOST_BELIEF = 0.999
# A silence in which so many sales were due comes by chance less than once in a thousand times.
_TELLING_SALES = 7
# What the spread of the shares is before any evidence, and for how many parts' worth of it that counts.
_USUAL_SPREAD, _SPREAD_PRIOR = 0.01, 10
_ROUNDS = 4
_NODES = 40
_MOST_STEPS = 200_000
_LEVELS = np.array(LEVELS)


def split_days(item: Partition) -> Partition:
    """`past` has each day's units by part, `kinds` the group's shares, and `future` each day's distribution."""
    past, future, size = item["past"], item["future"], item["sale_size"]
    prior = item["kinds"]["shares"]
    sales = past["units"].reshape(-1, prior.shape[1]) / size if len(past["key"]) else np.zeros((0, prior.shape[1]))
    is_open = (prior > 0)[past["kind"]] & (past["key"].reshape(-1, 1) >= item["kinds"]["since"][past["kind"]])
    shares, seen = _profile(sales, past, is_open, prior)
    clumping, spread = _dispersion(sales[seen], shares[past["kind"][seen]], past["weight"][seen])
    # A part is longer or shorter on the day on which the clocks change.
    ahead = _normalised(shares[future["kind"]] * future["lengths"])
    step = 1.0 if item["whole"] else size
    nodes = np.stack([np.interp((np.arange(_NODES) + 0.5) / _NODES, _LEVELS, row) for row in future["quantiles"]])
    quantiles = step * _quantiles(nodes / step, ahead, clumping * size / step, spread, _LEVELS)
    if item["in_steps"] and not item["whole"]:
        quantiles = step * np.floor(quantiles / step + 0.5)
    days, parts = np.indices(ahead.shape).reshape(2, -1)
    columns = {"t": future["key"][days, 0], "part": parts, "share": ahead.ravel()}
    return {"parts": columns | {"quantiles": quantiles.reshape(ahead.size, -1)}}


def _profile(
    sales: np.ndarray, past: Partition, is_open: np.ndarray, prior: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each kind of day's shares, and which days were seen to their end.

    A day that sold out shows only the parts before its last sale. It is known by its flag, or by a silence until
    closing that the profile cannot explain. The profile and those days are worked out in turn.
    """
    parts, kind, weight, capped = np.arange(sales.shape[1]), past["kind"], past["weight"], past["capped"]
    last = np.where(sales > 0, parts, -1).max(axis=1, initial=-1)[:, None]
    halves = (kind == np.arange(KINDS)[:, None]) * weight * (past["key"].ravel() % 2 == np.arange(2)[:, None, None])
    shares, cut = prior, capped
    # How often a part sells nothing tells how many of the steps make one sale, which sell-outs do not distort.
    per_sale = _steps_per_sale(sales, is_open & (parts < last))
    for round_ in range(_ROUNDS):
        shown = is_open & np.where(cut[:, None], parts < last, True)
        level = (sales * shown).sum(axis=1) / np.maximum((shares[kind] * shown).sum(axis=1), 1e-3)
        units, exposure = halves @ (sales * shown), halves @ (level[:, None] * shown)
        # The item departs from its group in much the same way on every kind of day.
        tilt = _shrunk(units.sum(axis=1, keepdims=True), (exposure * prior).sum(axis=1, keepdims=True))
        tilted = _normalised(prior * tilt)
        shares = _normalised(tilted * _shrunk(units, exposure * tilted))
        if round_ < _ROUNDS - 1:
            later = np.minimum((shares[kind] * is_open * (parts > last)).sum(axis=1), 1 - 1e-9)
            cut = capped | (-sales.sum(axis=1) * np.log1p(-later) > _TELLING_SALES * per_sale)
    return shares, _whole_days(sales, cut, is_open, prior[kind])


def _steps_per_sale(sales: np.ndarray, shown: np.ndarray) -> float:
    """A part with a mean of m sales is silent with the chance exp(-m)."""
    silent = (((sales == 0) & shown).sum(axis=0) + 0.01) / (shown.sum(axis=0) + 0.01)
    return max(float((sales * shown).sum() / max(-np.log(silent) @ shown.sum(axis=0), 1e-9)), 1.0)


def _whole_days(sales: np.ndarray, cut: np.ndarray, is_open: np.ndarray, prior: np.ndarray) -> np.ndarray:
    """Those that did not sell out, and had today's hours."""
    return ~cut & (is_open == (prior > 0)).all(axis=1) & ~(sales * ~is_open).any(axis=1)


def _shrunk(units: np.ndarray, due: np.ndarray) -> np.ndarray:
    """`units / due` for each kind and part, believed as far as the odd days and the even ones agree on it.

    What they share is signal, and the rest is chance, however the sales clump. group_profiles.sql does the same.
    """
    departures, in_all = units - due, due.sum(axis=0) + 1e-9
    signal, total = ((each / in_all).sum(axis=1) for each in (4 * departures.prod(axis=0), departures.sum(axis=0) ** 2))
    # A kind of day has few parts to judge by, so the others have a say.
    belief = np.clip((signal + signal.mean()) / (total + total.mean() + 1e-9), 0, _MOST_BELIEF)
    return 1 + belief[:, None] * departures.sum(axis=0) / in_all


def _dispersion(sales: np.ndarray, shares: np.ndarray, weight: np.ndarray) -> tuple[float, float]:
    """In a day of n sales, the parts vary `clumping + spread * n` times as much as chance alone would make them."""
    total, freedom = sales.sum(axis=1), (shares > 0).sum(axis=1) - 1
    due = total[:, None] * shares
    excess = ((sales - due) ** 2).sum(axis=1) / np.maximum((due * (1 - shares)).sum(axis=1), 1e-9)
    weight = weight * (freedom > 0) * (total > 0)
    if not weight.sum():
        return 1.0, _USUAL_SPREAD
    typical, observed = np.average(total, weights=weight), np.average(excess, weights=weight)
    usual = 1 + _USUAL_SPREAD * typical
    evidence = weight @ freedom
    ratio = max(observed, 0.01) ** (belief := evidence / (evidence + _SPREAD_PRIOR)) * usual ** (1 - belief)
    # The slope is hard to tell from days of much the same size, so it stays at what explains half of the excess.
    spread = max(ratio - 1, 0) / 2 / typical
    return ratio - spread * typical, spread


def _normalised(rates: np.ndarray) -> np.ndarray:
    return rates / np.maximum(rates.sum(axis=-1, keepdims=True), 1e-300)


@cached_njit(nogil=True)
def _quantiles(
    totals: np.ndarray, shares: np.ndarray, clumping: float, spread: float, levels: np.ndarray
) -> np.ndarray:
    """For each day and part, from equally likely totals. A count k stands for k - 0.5 to k + 0.5, as elsewhere."""
    found = np.zeros((*shares.shape, len(levels)))
    for day in range(len(shares)):
        coarse = max(1.0, totals[day, -1] / _MOST_STEPS)
        trials = np.floor(totals[day] / coarse + 0.5)
        for part in range(shares.shape[1]):
            if shares[day, part] > 0:
                chances = np.zeros(int(trials[-1]) + 1)
                for count in trials:
                    _add_beta_binomial(chances, int(count), shares[day, part], clumping / coarse + spread * count)
                below = np.cumsum(chances) / chances.sum()
                for place, level in enumerate(levels):
                    k = np.searchsorted(below, level)
                    before = below[k - 1] if k else 0.0
                    found[day, part, place] = (
                        coarse * (k - 0.5 + 0.999 * (level - before) / (below[k] - before)) if k else 0
                    )
    return found


@cached_njit()
def _add_beta_binomial(chances: np.ndarray, trials: int, share: float, widening: float) -> None:
    """Its variance is `widening` times the binomial's."""
    if share > 1 - 1e-9 or not trials:
        chances[trials] += 1
        return
    correlation = min(max((widening - 1) / max(trials - 1, 1), 1e-6), 0.99)
    a, b = share * (1 / correlation - 1), (1 - share) * (1 / correlation - 1)
    reach = 8 * sqrt(trials * share * max(widening, 1)) + 8 * widening
    first, last = max(0, int(trials * share - reach)), min(trials, int(trials * share + reach) + 1)
    ways = lgamma(trials + 1) - lgamma(first + 1) - lgamma(trials - first + 1)
    beta = lgamma(first + a) + lgamma(trials - first + b) - lgamma(trials + a + b)
    chance = exp(ways + beta - lgamma(a) - lgamma(b) + lgamma(a + b))
    for k in range(first, last):
        chances[k] += chance
        chance *= (trials - k) * (k + a) / ((k + 1) * (trials - k - 1 + b))
    chances[last] += chance
