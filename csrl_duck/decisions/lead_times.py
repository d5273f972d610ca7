"""How late a supplier's deliveries are, from its promise and its record.

The estimate is Kaplan and Meier's, with a Dirichlet prior (Susarla and Van Ryzin, 1976): on each day, the chance that
an order comes if it has not yet. An order that is still open counts for the days that it has been out.
"""

from functools import cache

import numpy as np
from scipy.special import gammainc

from csrl_duck.models.partition import Partition

# A distribution of delays is this many equally likely ones.
DELAYS = 128
# A supplier's promise counts for so many of its orders, and a supplier's record for so many of an item's own.
_PROMISE_WEIGHT, _SUPPLIER_WEIGHT = 3, 8
# An open order that is later than any that has come is expected to be this much later again, as a share.
_FURTHER = 0.5
_LEVELS = {"low": 0.1, "median": 0.5, "high": 0.9}
_GOLDEN = (5**0.5 - 1) / 2


def learn_delays(supplier: Partition) -> Partition:
    """For the `deliveries` and `profiles` of sql/stage/lead_times/delay_profiles.sql. Times are in days."""
    seen, profiles, period = supplier["deliveries"], supplier["profiles"], supplier["period"]
    of_item, lateness = (seen["key"][:, part] if len(seen["key"]) else np.zeros(0, int) for part in (0, 1))
    first = int(min(lateness.min(initial=0), -np.ceil(profiles["promised"].max())))
    last = int(max(lateness.max(initial=0) * (1 + _FURTHER) + 1, 8 * profiles["spread"].max()))
    days = np.arange(first, last + 1)

    def updated(prior: np.ndarray, weight: float, rows: slice, shares: str) -> np.ndarray:
        return _posterior(days, prior * weight, lateness[rows], seen["is_open"][rows].astype(bool), seen[shares][rows])

    @cache
    def usual(promised: float, spread: float) -> np.ndarray:
        return updated(_promise(days, promised, spread), _PROMISE_WEIGHT, slice(None), "share_of_supplier")

    rows = []
    for (profile,), promised, spread in zip(
        *(profiles[name].tolist() for name in ("key", "promised", "spread")), strict=True
    ):
        own = slice(*np.searchsorted(of_item, [profile, profile + 1])) if profile >= 0 else slice(0)
        chances = updated(usual(promised, spread), _SUPPLIER_WEIGHT, own, "share_of_item")
        reached = chances.cumsum()
        levels = days[np.searchsorted(reached, list(_LEVELS.values()))]
        rows.append({
            "profile": profile,
            "delays": _in_periods(days[np.searchsorted(reached, (np.arange(DELAYS) + 0.5) / DELAYS)] / period),
            "mean": max(promised + days @ chances, 0),
            "on_time": chances[days <= 0].sum(),
            **dict(zip(_LEVELS, np.maximum(promised + levels, 0), strict=True)),
        })  # fmt: skip
    return {"profiles": {name: np.array([row[name] for row in rows]) for name in rows[0]}}


def _promise(days: np.ndarray, promised: float, spread: float) -> np.ndarray:
    """A gamma distribution about the promise. A lead time of none can only be missed, by an exponential one."""
    if not spread:
        return (days == 0).astype(float)
    mean = promised or spread
    reached = gammainc((mean / spread) ** 2, np.maximum(promised + days + 0.5, 0) * mean / spread**2)
    return np.diff(reached / reached[-1], prepend=0)


def _posterior(
    days: np.ndarray, prior: np.ndarray, lateness: np.ndarray, is_open: np.ndarray, shares: np.ndarray
) -> np.ndarray:
    """An open order has been so late, and will be later."""
    came, waiting = (np.bincount(lateness[rows] - days[0], shares[rows], len(days)) for rows in (~is_open, is_open))
    came = came + prior
    at_risk = (came + waiting)[::-1].cumsum()[::-1]
    still_out = np.cumprod(1 - np.divide(came, at_risk, out=np.zeros(len(days)), where=at_risk > 0))
    chances = -np.diff(still_out, prepend=1)
    if is_open.any():
        latest = max(int(lateness[is_open].max()), 0)
        beyond = (days > latest) & (days <= latest * (1 + _FURTHER) + 1)
        chances += still_out[-1] * beyond / beyond.sum()
    return chances / chances.sum()


def _in_periods(delays: np.ndarray) -> np.ndarray:
    """A delay of two days is a week on two occasions in seven, so that the mean is kept."""
    return np.sort(np.floor(delays + (np.arange(len(delays)) * _GOLDEN + 0.5) % 1)).astype(int)
