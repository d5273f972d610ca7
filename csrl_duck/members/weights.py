"""Learns the members' weights from what their trial copies forecast for the held-out periods.

weight = prior · exp(a term for the member + one for the kind of item + one for how far ahead), and every term is
shrunk towards 0 as far as evidence is thin.
"""

from collections.abc import Callable, Sequence

import numpy as np

from csrl_duck.cost import Cost
from csrl_duck.levels import LEVELS
from csrl_duck.members import member_named
from csrl_duck.models.distribution import best_point
from csrl_duck.models.partition import Partition

KINDS, REACHES = 3, 2
"""As sql/blend/_cells.sql numbers them."""

_JUDGED = [LEVELS.index(level) for level in (0.1, 0.3, 0.5, 0.7, 0.9)]
_MOST_ROWS, _TRIES = 20_000, 15
# Items share their dates, so a period is worth at most this many independent outcomes.
_OUTCOMES_A_PERIOD = 8
_SPREADS = np.array([0.4] + [0.25] * (KINDS + REACHES))[:, None]
# Each cell's kind and reach, and the terms that it uses.
_KIND, _REACH = np.divmod(np.arange(KINDS * REACHES), REACHES)
_USES = np.hstack([np.ones((len(_KIND), 1)), np.eye(KINDS)[_KIND], np.eye(REACHES)[_REACH]])


def weigh_members(names: Sequence[str], loss: Cost, evidence: Partition) -> Partition:
    priors = _priors(names, evidence)
    terms, costs, rows = np.zeros((len(_SPREADS), len(names))), np.full(len(names), np.nan), evidence["outcomes"]
    if count := len(rows["actual"]):
        # An item's errors last, so its periods are worth far less than their number.
        items, periods = (len(np.unique(column)) for column in rows["key"].T[:2])
        independent = 1 / (1 / (items * np.sqrt(periods)) + 1 / (_OUTCOMES_A_PERIOD * periods))
        rows = {name: values[:: 1 + count // _MOST_ROWS] for name, values in rows.items()}
        actual, cost = rows["actual"], loss.priced(rows["over"], rows["under"])
        quantiles = np.array([rows[name] for name in names], dtype=float)
        points = np.array([best_point(each, cost) for each in quantiles])
        costs = cost.value(points, actual).mean(axis=1)
        # As in training, a few giants do not decide for everyone.
        emphasis = 1 / np.maximum(rows["scale"], evidence["weight_cap"] * np.median(rows["scale"]))
        # The whole distribution is judged, and the item's own critical ratio counts as much as all the rest.
        levels = np.column_stack([np.tile(np.take(LEVELS, _JUDGED), (len(actual), 1)), cost.ratio])
        forecasts = np.dstack([quantiles[:, :, _JUDGED], points])
        stakes = emphasis[:, None] * ([1] * len(_JUDGED) + [len(_JUDGED)])
        start = priors[:, None] * rows["trust"].T
        terms = _best_terms(
            forecasts, actual, levels, stakes, start, _USES[rows["kind"] * REACHES + rows["reach"]], independent
        )
    return _cells(names, priors, np.asarray_chkfinite(terms), costs)


def prior_weights(evidence: Partition) -> Partition:
    """As if there were no evidence."""
    names = evidence["members"]
    return _cells(names, _priors(names, evidence), np.zeros((len(_SPREADS), len(names))), np.full(len(names), np.nan))


def _priors(names: Sequence[str], evidence: Partition) -> np.ndarray:
    priors = np.array([member_named(name).prior(evidence["examples"]) for name in names])
    return priors / priors.sum()


def _cells(names: Sequence[str], priors: np.ndarray, terms: np.ndarray, costs: np.ndarray) -> Partition:
    weights = priors * np.exp(_USES @ terms)
    cells = {
        "member": np.tile(names, len(_USES)),
        "kind": _KIND.repeat(len(names)),
        "reach": _REACH.repeat(len(names)),
        "weight": (weights / weights.sum(axis=1, keepdims=True)).ravel().round(6),
        "default_weight": np.tile(priors, len(_USES)),
        "validation_cost": np.tile(costs, len(_USES)),
    }
    return {"weights": cells}


def _best_terms(
    forecasts: np.ndarray,
    actual: np.ndarray,
    levels: np.ndarray,
    stakes: np.ndarray,
    start: np.ndarray,
    uses: np.ndarray,
    independent: float,
) -> np.ndarray:
    """The likeliest terms. `forecasts` is (members, rows, levels), `start` (members, rows) and `uses` (rows, terms)."""
    pinball, shape = Cost(stakes * (1 - levels), stakes * levels), (len(_SPREADS), len(forecasts))

    def objective(flat: np.ndarray) -> tuple[float, np.ndarray]:
        terms = flat.reshape(shape)
        shares = start * np.exp(uses @ terms).T
        shares /= shares.sum(axis=0)
        blended = (shares[..., None] * forecasts).sum(axis=0)
        total = pinball.value(blended, actual[:, None]).sum() + 1e-12
        pulls = shares * ((forecasts - blended) * pinball.gradient(blended, actual[:, None])).sum(axis=2)
        value = independent * np.log(total) + ((terms / _SPREADS) ** 2).sum() / 2
        return value, (independent / total * (pulls @ uses).T + terms / _SPREADS**2).ravel()

    return _descend(objective, np.broadcast_to(_SPREADS**2, shape).ravel()).reshape(shape)


def _descend(objective: Callable[[np.ndarray], tuple[float, np.ndarray]], variances: np.ndarray) -> np.ndarray:
    """Gradient descent from 0, in steps of the priors' variances. SciPy's optimisers take longer to load than this."""
    terms, rate = np.zeros(len(variances)), 0.5
    value, slope = objective(terms)
    for _ in range(_TRIES):
        tried = (terms - rate * variances * slope).clip(-5, 5)
        lower, further = objective(tried)
        if lower < value:
            terms, value, slope, rate = tried, lower, further, min(1.3 * rate, 1)
        else:
            rate /= 3
    return terms
