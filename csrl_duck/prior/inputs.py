"""From some series' histories and plans to the network's inputs. Training and forecasting both come through here.

The numbers in this file only scale or space the inputs. The weights were trained with them, so change neither alone.
No series' inputs depend on the others, even in the last digit.
"""

from typing import NamedTuple, Self

import numpy as np

from csrl_duck.levels import LEVELS
from csrl_duck.prior import trends
from csrl_duck.prior.dates import Window
from csrl_duck.prior.effects import SplitEffects
from csrl_duck.seasons.adjustment import OFF_SEASON

_FLOOR = 0.15
"""Added before taking logarithms, as a share of the mean demand."""
_LARGEST_LOG = 8
_HEADROOM = 2
"""No quantile is above this multiple of both the largest sale and the 0.8 quantile. This number is not trained with."""
_PLANS_SHOWN, _PLAN_PENALTY = 3, 8
_HALF_WIDTHS = np.array([(3, 14, 60), (2, 6, 26), (1, 3, 6)])
"""Of the short, medium and long moving averages: for days, weeks and longer periods."""


class Histories(NamedTuple):
    """Demand is NaN where it is unknown. It is for periods of equal length."""

    demand: np.ndarray
    """(series, past)"""
    capped: np.ndarray
    """Stock ran out, so demand was at least this."""
    by_chance: np.ndarray
    """The spikes that the calendar does not explain."""
    whole: np.ndarray
    """(series): it is counted in whole units."""
    group: np.ndarray
    """(series, past): the demand of related series, on any scale."""
    plans: np.ndarray
    """(series, periods, plans)"""
    effects: np.ndarray
    """(series, periods, effects): logarithms, as in `SplitEffects`."""

    def of(self, series: np.ndarray | slice, periods: int | None = None) -> "Histories":
        """Some of the series, with their plans and effects for so many periods."""
        some = Histories(*(each[series] for each in self))
        return some._replace(plans=some.plans[:, :periods], effects=some.effects[:, :periods])

    def with_unknown_start(self, periods: int) -> "Histories":
        def padded(values: np.ndarray, fill: float) -> np.ndarray:
            return np.insert(values, [0] * periods, fill, axis=1)

        demand, group, plans = (padded(each, np.nan) for each in (self.demand, self.group, self.plans))
        capped, by_chance, effects = (padded(each, 0) for each in (self.capped, self.by_chance, self.effects))
        return Histories(demand, capped, by_chance, self.whole, group, plans, effects)


class Inputs(NamedTuple):
    past: np.ndarray
    """(series, past, features)"""
    seen: np.ndarray
    """(series, past): 1 where the series or its group is known."""
    future: np.ndarray
    """(series, asked, features)"""
    hints: np.ndarray
    """(series, asked, hints): guesses at each period's departure from the level, which may be added as they are."""
    pairs: np.ndarray
    """(asked, past, features)"""


class Standardised(NamedTuple):
    """z = (ln(demand / scale + floor) − centre) / spread, by moments that favour the latest periods."""

    z: np.ndarray
    """0 where it is not `seen`."""
    seen: np.ndarray
    scale: np.ndarray
    centre: np.ndarray
    spread: np.ndarray

    @classmethod
    def of(cls, demand: np.ndarray, span: int) -> Self:
        seen, demand = np.isfinite(demand).astype(np.float32), np.nan_to_num(demand).clip(0)
        weights = _recency(seen, span, least=0.02)
        scale = np.where(_total(demand) > 0, _total(weights * demand), 1)
        logs = np.log((demand / scale).astype(np.float32) + _FLOOR)
        centre = _total(weights * logs)
        spread = np.sqrt(_total(weights * (logs - centre) ** 2) + 0.3 / (1 + _total(seen)) ** 2 + 1e-4)
        return cls((logs - centre) / spread * seen, seen, scale, centre, spread)


class Scaling(NamedTuple):
    """Between demand and the network's outputs, in the periods asked about. Arrays end in an axis for the levels."""

    scale: np.ndarray
    centre: np.ndarray
    spread: np.ndarray
    largest: np.ndarray
    """The most that has sold, other than by chance, as a multiple of the scale."""

    def standardise(self, demand: np.ndarray) -> np.ndarray:
        return (np.log(demand / self.scale + _FLOOR) - self.centre) / self.spread

    def restore(self, z: np.ndarray) -> np.ndarray:
        """From quantiles of z. A small error in a top one is a large one in units, so they are bounded."""
        relative = (np.exp(np.minimum(z * self.spread + self.centre, _LARGEST_LOG)) - _FLOOR).clip(0)
        ceiling = _HEADROOM * np.maximum(self.largest, relative[..., LEVELS.index(0.8), None])
        return np.minimum(relative, ceiling) * self.scale


def inputs_of(given: Histories, window: Window) -> tuple[Inputs, Scaling]:
    past, asked, (_, medium, long) = window.past, window.asked, _half_widths(window)
    # With no stock and no sale, a period says nothing.
    demand = np.where(given.capped & (given.demand == 0), np.nan, given.demand)
    effects = SplitEffects.of(
        np.where(given.capped, np.nan, demand), given.effects.astype(np.float32), window.frequency.bandwidth
    )
    # An old spike that came by chance would be taken for a precedent. A recent one may be the start of something.
    misleading = given.by_chance & (window.distance[:past] < -window.frequency.year / 2)
    own = Standardised.of(_divided(np.where(misleading, np.nan, demand), effects.divisor[:, :past]), long)
    group = Standardised.of(_divided(given.group, effects.calendar_divisor[:, :past]), long)
    planned, strongest = _regress_on(np.dstack([given.plans, effects.left.sum(axis=2)]), own, long)
    unplanned = (own.z - planned[:, :past]) * own.seen
    left, divided = (_against_lately(each, own, medium) for each in (effects.left, effects.divided))

    history = [
        demand == 0,
        given.capped * own.seen,
        *(each[:, :past] for each in (planned, *strongest)),
        unplanned,
        *_views(own, window),
        *_views(group, window),
        *(each[:, :past].sum(axis=2) * own.seen for each in (left, divided)),
        misleading,
    ]
    plans = [*(each[:, asked] for each in (planned, *strongest)), planned[:, asked - 1]]
    recalled, variation = _recall([(unplanned, own.seen), (group.z, group.seen)], window)
    guesses, evidence = _headings(unplanned, own.seen, window)
    hints = np.dstack([recalled, *(each.clip(-15, 15) / 2 for each in (left[:, asked], divided[:, asked], guesses))])
    facts = _facts(given.whole, own, group, effects.error, _agreement(left[:, :past], own, long), window)
    inputs = Inputs(
        past=_joined(_squashed(np.stack(history, -1, dtype=np.float32)), window.periods[:past], facts),
        seen=np.maximum(own.seen, group.seen),
        future=_joined(_squashed(np.stack(plans, -1)), window.periods[asked], facts, variation, evidence),
        hints=hints,
        pairs=window.pairs,
    )
    scale = own.scale * effects.divisor[:, asked]
    largest = np.where(own.seen * ~given.by_chance, demand / effects.divisor[:, :past], 0).max(axis=1, keepdims=True)
    return inputs, Scaling(*(each[..., None] for each in (scale, own.centre, own.spread, largest / own.scale)))


def _divided(demand: np.ndarray, divisor: np.ndarray) -> np.ndarray:
    """A period in which next to nothing could sell, such as a closed day, says nothing of the level."""
    return np.where(divisor < OFF_SEASON, np.nan, demand / divisor)


def _views(series: Standardised, window: Window) -> list[np.ndarray]:
    """The series; its departures from three moving averages; and what those were some weeks or years before."""
    z, seen, frequency, widths = series.z, series.seen, window.frequency, _half_widths(window)
    short, medium, long = (_departures(z, seen, width) for width in widths)
    year = frequency.year
    lags = (
        (7, 14, year, year + 1, 2 * year)
        if frequency.daily
        else (frequency.short, frequency.medium, year, 2 * year, 3 * year)
    )
    last_year = [_lagged(each, year) for each in (short, seen, _moving_average(z, seen, widths[0]))]
    return [z, seen, short, medium, long, *(_lagged(long, lag) for lag in lags), *last_year]


def _regress_on(plans: np.ndarray, series: Standardised, width: int) -> tuple[np.ndarray, list[np.ndarray]]:
    """The fit of a ridge regression on the plans, and the plans that matter most, signed so that they raise demand.

    It is fitted to departures from a moving average. A past period's fit leaves out its own demand.
    """
    past, seen = series.z.shape[1], series.seen[:, None]
    plans = np.pad(plans.transpose(0, 2, 1), ((0, 0), (0, max(_PLANS_SHOWN - plans.shape[2], 0)), (0, 0)))
    given = seen * np.isfinite(plans[..., :past])
    count = np.maximum(_total(given), 1)
    x = np.nan_to_num(plans - _total(np.nan_to_num(plans[..., :past]) * given) / count)
    # A plan that has never varied has no known effect. Rounding must not pass for variation.
    spread = np.sqrt(_total(x[..., :past] ** 2 * given) / count)
    x = (
        x / np.maximum(spread, 1e-3 + 1e-6 * np.nan_to_num(np.abs(plans[..., :past])).max(axis=2, keepdims=True))
    ).clip(-12, 12)
    a, r = _departures(x[..., :past], seen, width), _departures(series.z, series.seen, width)[:, None]
    solved = np.linalg.solve(a @ a.mT + _PLAN_PENALTY * np.eye(x.shape[1]), a)
    slopes, leverage = _total(solved * r), np.minimum((solved * a).sum(axis=1), 0.9)
    fit = (slopes * x).sum(axis=1)
    fit[:, :past] -= leverage / (1 - leverage) * (r[:, 0] - (slopes * a).sum(axis=1))
    order = np.argsort(-np.abs(slopes), axis=1, kind="stable")[:, :_PLANS_SHOWN]
    strongest = np.take_along_axis(x * np.sign(slopes), order, axis=1)
    return fit.astype(np.float32), list(strongest.astype(np.float32).swapaxes(0, 1))


def _recall(series: list[tuple[np.ndarray, np.ndarray]], window: Window) -> tuple[np.ndarray, np.ndarray]:
    """What was unusual in the past periods that are like each future one: its mean; and its spread and weight."""
    weekdays = window.frequency.daily * np.eye(7, dtype=np.float32)[window.dates.weekday[: window.past]]
    moments = []
    for z, seen in series:
        for width in (_half_widths(window)[1], window.frequency.year // 2):
            unusual = _departures(z, seen, width)[:, None]
            unusual = (unusual - (unusual @ weekdays / np.maximum(seen[:, None] @ weekdays, 1)) @ weekdays.T)[
                :, 0
            ] * seen
            moments += [unusual, unusual**2, seen]
    sums = np.stack(moments, axis=1)[:, None] @ window.likeness
    total, squares, weight = (sums[:, :, moment::3].reshape(*sums.shape[:2], -1) for moment in range(3))
    mean = total / (weight + 0.1)
    spread = np.sqrt((squares / (weight + 0.1) - mean**2).clip(0))
    return mean.clip(-30, 30) / 2, np.dstack([_squashed(spread), np.log1p(weight) / 2])


def _headings(z: np.ndarray, seen: np.ndarray, window: Window) -> tuple[np.ndarray, np.ndarray]:
    widths = _half_widths(window)
    readings = [trends.lines(z, seen, window.steps, 2 * width) for width in widths]
    readings += [trends.step(z, seen, window.steps, 6 * width) for width in widths[1:]]
    guesses, evidence = zip(*readings, strict=True)
    return np.dstack(guesses).astype(np.float32), _squashed(np.hstack(evidence).astype(np.float32))[:, None]


def _against_lately(logs: np.ndarray, series: Standardised, width: int) -> np.ndarray:
    """Effects in the units of z, less their mean over the latest periods, which the level holds already."""
    weights = _recency(series.seen, 2 * width, least=0)
    return (logs - weights[:, None] @ logs[:, : weights.shape[1]]) / series.spread[..., None]


def _recency(seen: np.ndarray, span: int, least: float) -> np.ndarray:
    """Weights that add up to 1, and fall by e for every `span` periods that were seen later."""
    weights = seen * (np.exp(-np.minimum(seen[:, ::-1].cumsum(axis=1)[:, ::-1] / span, 20)) + least)
    return weights / np.maximum(_total(weights), 1e-9)


def _agreement(effects: np.ndarray, series: Standardised, width: int) -> np.ndarray:
    """(series, parts): the slope of demand on each part of the effects. It is near 1 if that part has been right."""
    x, y = (
        _departures(effects.transpose(0, 2, 1), series.seen[:, None], width),
        _departures(series.z, series.seen, width),
    )
    return (_total(x * y[:, None]) / (_total(x * x) + 1))[..., 0]


def _facts(
    whole: np.ndarray, own: Standardised, group: Standardised, error: np.ndarray, agreement: np.ndarray, window: Window
) -> np.ndarray:
    """(series, 1, features): what holds for a whole series."""
    whole = whole[:, None]
    of_frequency = [*window.grain, window.grain[-1] * np.log(window.frequency.mean_days / 30.4)]
    columns = [
        whole,
        whole * np.minimum(np.log(own.scale), 8) / 3,
        np.log(own.spread),
        np.log(group.spread),
        (np.log(_FLOOR) - own.centre) / own.spread / 3,
        *(np.log1p(_total(each.seen)) / 3 for each in (own, group)),
        np.tile(of_frequency, (len(whole), 1)),
        np.log(error) + 1,
        agreement,
    ]
    return _squashed(np.hstack(columns, dtype=np.float32))[:, None]


def _half_widths(window: Window) -> list[int]:
    return _HALF_WIDTHS[window.grain][0].tolist()


def _moving_average(values: np.ndarray, seen: np.ndarray, half_width: int) -> np.ndarray:
    at = np.arange(values.shape[-1])
    starts, ends = np.maximum(at - half_width, 0), np.minimum(at + half_width + 1, len(at))
    running = [np.insert(each.cumsum(axis=-1), 0, 0, axis=-1) for each in (values * seen, seen)]
    total, count = (each.take(ends, axis=-1) - each.take(starts, axis=-1) for each in running)
    return total / np.maximum(count, 0.5)


def _departures(values: np.ndarray, seen: np.ndarray, half_width: int) -> np.ndarray:
    return (values - _moving_average(values, seen, half_width)) * seen


def _lagged(values: np.ndarray, lag: int) -> np.ndarray:
    lagged = np.zeros_like(values)
    lagged[:, lag:] = values[:, : max(values.shape[1] - lag, 0)]
    return lagged


def _squashed(values: np.ndarray) -> np.ndarray:
    """The arcsinh, by a formula that NumPy works out several times faster."""
    return np.copysign(np.log(np.abs(values) + np.sqrt(values * values + 1)), values)


def _joined(first: np.ndarray, *others: np.ndarray) -> np.ndarray:
    return np.concatenate(
        [first, *(np.broadcast_to(each, (*first.shape[:2], each.shape[-1])) for each in others)], axis=2
    )


def _total(values: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(values).sum(axis=-1, keepdims=True)
