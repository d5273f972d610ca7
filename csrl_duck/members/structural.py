"""A level and a damped trend, under the effects of the calendar and the plans. It needs no other items.

Several filters follow the root of the item's demand, fast and slow, with a trend and without. Each counts by how well
it has forecast as far ahead before, and those errors give the distribution.
"""

from collections.abc import Mapping

import numpy as np

from csrl_duck.compiled import cached_njit
from csrl_duck.frequency import Frequency
from csrl_duck.levels import LEVELS
from csrl_duck.members import Opinion, Setting
from csrl_duck.models.partition import Partition
from csrl_duck.models.state import State
from csrl_duck.seasons.smoothing import ratio

COPIES = 0

# Each filter's weight on a new period, as a multiple of the frequency's usual one, and whether it has a trend.
_SPEEDS, _TRENDS = np.array([(speed, trend) for speed in (0.25, 0.6, 1.5, 3.5, 7) for trend in (0, 1)]).T.copy()
# A summary has each filter's level and slope, the periods seen and their noise, the trust, and three records.
_FILTERS = len(_SPEEDS)
_TRUST = 2 * _FILTERS + 2
_LEVELS = np.array(LEVELS)
_QUARTILES = [LEVELS.index(level) for level in (0.25, 0.5, 0.75)]
# Student's t with five degrees of freedom and a variance of 1, whose distribution function is plain in the angle.
_ANGLES = np.linspace(-1.5, 1.5, 4001)
_CHANCES = 0.5 + (_ANGLES + np.sin(2 * _ANGLES) * (1 / 2 + np.cos(_ANGLES) ** 2 / 3)) / np.pi
_STUDENT = np.sqrt(3) * np.tan(np.interp(_LEVELS, _CHANCES, _ANGLES))
# Past errors were made with less history than there is now.
_SHARPENING = 0.92
# Spreads are those of the 80% band. A ratio of two counts from the first of these, and up to the second.
_LOW, _HIGH = LEVELS.index(0.1), LEVELS.index(0.9)
_CLEARLY_NARROWER, _MOST_NARROWER = 1.5, 10


def predict(states: list[State], rows: Partition, setting: Setting, earlier: Mapping[str, Opinion]) -> Opinion:
    frequency, (item, step) = setting.frequency, rows["key"].T
    items, first, sold, exposure, factor = _matrices(rows["series"])
    place, judged = np.searchsorted(items, item), _judged_steps(setting.horizon, setting.history)
    summary = _summary(sold[: 1 - first], exposure[: 1 - first], frequency, judged)
    level, errors = (part[step - 1, place] for part in _project(summary, frequency, judged, step.max()))
    # Demand that is raised is steadier for its size.
    raised = factor[step - first, place, None]
    quantiles = (level[:, None] * np.maximum(1 + errors / raised**0.25, 0)) ** 2
    quantiles *= (rows["other_factor"] * rows["factor"] / rows["scale"])[:, None]
    return Opinion(quantiles, summary[place, _TRUST] * _relative_precision(quantiles, earlier["network"].quantiles))


def _relative_precision(ours: np.ndarray, networks: np.ndarray) -> np.ndarray:
    """A weight by inverse variance, for an item far steadier than the networks can believe, as they learn from all."""
    theirs, own = (each[:, _HIGH] - each[:, _LOW] + 1e-3 for each in (networks, ours))
    return (theirs / own / _CLEARLY_NARROWER).clip(1, _MOST_NARROWER) ** 2


def _matrices(series: Partition) -> tuple[np.ndarray, int, np.ndarray, np.ndarray, np.ndarray]:
    """The items and their first period; then as (periods, items) the roots of demand, their weights and factors."""
    items, place = np.unique(series["key"][:, 0], return_inverse=True)
    first = series["key"][:, 1].min()
    demand, rest, factor = np.full((3, series["key"][:, 1].max() + 1 - first, len(items)), np.nan)
    at = series["key"][:, 1] - first, place
    demand[at], rest[at], factor[at] = series["adjusted"], series["other_factor"], series["calendar_factor"]
    roots = np.sqrt(demand / rest)
    return items, first, np.nan_to_num(roots), np.isfinite(roots) * np.nan_to_num(factor).clip(max=1), factor


def _judged_steps(horizon: int, history: int) -> np.ndarray:
    return np.minimum([1, (horizon + 2) // 3, horizon], max((history + 1) // 3, 1))


def _summary(sold: np.ndarray, exposure: np.ndarray, frequency: Frequency, judged: np.ndarray) -> np.ndarray:
    """For each item, a row: its filters' state, its trust, and for each judged step a record."""
    padding = (max(judged[-1] + 1 - len(sold), 0), 0), (0, 0)
    sold, exposure = (np.ascontiguousarray(np.pad(each, padding)) for each in (sold, exposure))
    state = np.zeros((sold.shape[1], _TRUST))
    levels, slopes = _filter(sold, exposure, state, frequency.smoothing["level"], frequency.short)
    reach, seen = np.cumsum(frequency.damping ** np.arange(1, judged[-1] + 1)), (exposure > 0).cumsum(axis=0)
    recency, records = (exposure > 0) * 0.5 ** (np.arange(len(sold))[::-1, None] / frequency.half_life), {}
    for step in set(judged):
        weight = recency[step:] * (seen[:-step] >= frequency.short)
        records[step] = _record(*_errors(sold, levels, slopes, weight, step, reach[step - 1]), weight, step)
    # A smooth distribution suits an item that nearly always sells, and has been seen for a while.
    selling = ratio((recency * (sold > 0)).sum(axis=0), recency.sum(axis=0))
    trust = selling**4 * np.maximum(seen[-1] - frequency.short, 0) / (seen[-1] + frequency.short)
    return np.column_stack([state, trust, *(part for step in judged for part in records[step])])


def _project(summary: np.ndarray, frequency: Frequency, judged: np.ndarray, horizon: int) -> list[np.ndarray]:
    """Each step's level, and quantiles of the relative error, as (steps, items)."""
    steps = np.arange(1, horizon + 1)
    between = np.array([np.interp(steps, judged, unit) for unit in np.eye(len(judged))]).T
    records = np.einsum("sj,ijk->sik", between, summary[:, _TRUST + 1 :].reshape(len(summary), len(judged), -1))
    shares, errors = records[..., :_FILTERS], records[..., _FILTERS:]
    ahead = (
        summary[:, :_FILTERS] + np.cumsum(frequency.damping**steps)[:, None, None] * summary[:, _FILTERS : 2 * _FILTERS]
    )
    return [(shares * np.maximum(ahead, 0)).sum(axis=2), errors]


def _record(errors: np.ndarray, loss: np.ndarray, weight: np.ndarray, step: int) -> tuple[np.ndarray, ...]:
    """From errors (periods, items, filters): their shares, and the quantiles of their mix."""
    loss = ratio(loss, weight.sum(axis=0)[:, None], 1) + 1e-9
    evidence = np.minimum(weight.sum(axis=0) / (1 + step / 2), 20)
    shares = (loss.min(axis=1, keepdims=True) / loss) ** (evidence[:, None] / 1.5) * np.where(_TRENDS, 0.25, 1)
    shares /= shares.sum(axis=1, keepdims=True)

    counted = weight > 0.05
    ordered = np.sort(np.where(counted, np.einsum("pik,ik->pi", errors, shares), np.nan), axis=0).T
    ordered, count = np.nan_to_num(np.pad(ordered, ((0, 0), (0, 1)))), counted.sum(axis=0)[:, None]
    own = np.take_along_axis(ordered, np.rint(_LEVELS * np.maximum(count - 1, 0)).astype(int), 1)
    # For normal errors, the mean of |e|^1.5 is 0.86 σ^1.5.
    usual = _STUDENT * (((shares * loss).sum(axis=1) / 0.86) ** (2 / 3))[:, None]
    # The item's own errors give the shape, as far as there are enough of them for each level.
    enough, (lower, bias, upper) = (
        count * np.sqrt(np.minimum(_LEVELS, 1 - _LEVELS)),
        own[:, _QUARTILES, None].swapaxes(0, 1),
    )
    quantiles = usual + enough / (enough + 25) * (own - bias - usual)
    # Little of their bias lasts, unless it is large beside their spread, as when the filters lag behind a trend.
    quantiles += bias * (0.15 + 0.85 * ratio(bias**2, bias**2 + (upper - lower) ** 2)) * count / (count + 10)
    return shares, _SHARPENING * np.maximum.accumulate(quantiles, axis=1)


@cached_njit(nogil=True)
def _filter(
    sold: np.ndarray, exposure: np.ndarray, state: np.ndarray, usual: float, short: int
) -> tuple[np.ndarray, np.ndarray]:
    """Moves each item's `state` on. Returns the levels and slopes after each period, as (periods, items, filters)."""
    speeds = np.minimum(_SPEEDS * usual, 0.8)
    turning = 0.075 * speeds**2 / usual
    levels, slopes = np.empty((*sold.shape, len(speeds))), np.empty((*sold.shape, len(speeds)))
    for item in range(sold.shape[1]):
        level, slope = state[item, :_FILTERS], state[item, _FILTERS : 2 * _FILTERS]
        seen, noise = state[item, _TRUST - 2], state[item, _TRUST - 1]
        for period in range(len(sold)):
            actual, weight, missed = sold[period, item], exposure[period, item], 0.0
            seen += weight
            # A filter begins as the mean so far, or the line through it, until its own memory is shorter.
            start, settled = 1 / max(seen, 1e-9), seen > short
            for k in range(len(speeds)):
                level[k] += slope[k] * (weight > 0)
                missed += abs(actual - level[k]) / len(speeds)
                most = 4 * noise + level[k] / 2 if settled else np.inf
                error = weight * min(max(actual - level[k], -most), most)
                gain = min((1 + 2 * _TRENDS[k]) * start, 1) if settled else start
                level[k] = max(level[k] + max(speeds[k], gain) * error, 0)
                slope[k] += settled * _TRENDS[k] * min(max(turning[k], 4 * start**2), 0.2) * error
                levels[period, item, k], slopes[period, item, k] = level[k], slope[k]
            noise += weight * max(start, 0.05) * (missed - noise) * (seen > 1)
        state[item, _TRUST - 2], state[item, _TRUST - 1] = seen, noise
    return levels, slopes


@cached_njit(nogil=True)
def _errors(
    sold: np.ndarray, levels: np.ndarray, slopes: np.ndarray, weight: np.ndarray, step: int, reach: float
) -> tuple[np.ndarray, np.ndarray]:
    """Each filter's errors so many steps ahead, as (periods, items, filters), and their weighted sum of |e|^1.5."""
    errors, loss, count = np.empty((*weight.shape, len(_SPEEDS))), np.zeros(levels.shape[1:]), len(_SPEEDS)
    latest = levels[-1].sum(axis=1) / count
    for period in range(len(weight)):
        for item in range(weight.shape[1]):
            error, mean = errors[period, item], 0.0
            for k in range(count):
                error[k] = max(levels[period, item, k] + reach * slopes[period, item, k], 0)
                mean += error[k] / count
            # In proportion to the level, so that old periods of another size are judged alike.
            size = (mean + latest[item]) / 2
            inverse = 1 / size if size > 1e-9 else 0.0
            for k in range(count):
                error[k] = min(max((sold[period + step, item] - error[k]) * inverse, -10), 10)
                loss[item, k] += weight[period, item] * abs(error[k]) * np.sqrt(abs(error[k]))
    return errors, loss
