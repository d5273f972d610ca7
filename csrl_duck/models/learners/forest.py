"""A random forest that forecasts what would have cost least on the training rows that share its leaves."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array
from sklearn import config_context
from sklearn.tree import DecisionTreeRegressor

from csrl_duck.cost import Cost
from csrl_duck.models.examples import Examples
from csrl_duck.models.learners import Members
from csrl_duck.models.learners.inputs import moments
from csrl_duck.models.state import State, nest, part

_TREES, _LEAF_PERIODS, _MOST_LEAVES = 25, 4, 32
# A tree sees half the periods, up to this many.
_MOST_PERIODS = 250
_SHARE_OF_FEATURES = 0.5
_LEAF = -1
# Forecasts are chosen among this many quantiles of `y`, and as many evenly spaced values.
_CANDIDATES = 64
_ROWS_AT_ONCE = 1024


def fit(examples: Examples, members: Members, cost: Cost, seed: int) -> State:
    means = moments(examples.x)[0]
    filled = replace(examples, x=_filled(examples.x, means), y=examples.y.astype(float))
    state = {"means": means, "members": np.array(len(members)), "y": filled.y, "scale": filled.scale}
    state["loss"] = np.frombuffer(cost.loss.encode(), np.uint8)
    state["terms"] = np.array([cost.over, cost.under, cost.s, cost.t, cost.delta], float)
    rng = np.random.RandomState(np.random.PCG64(seed))
    for member, columns in enumerate(members):
        # A member with no features gets the column of zeros, and so trees of one leaf.
        forest = _grow(filled, columns if len(columns) else np.array([len(means)]), cost, rng)
        state |= nest(str(member), forest)
    return state


def predict(state: State, x: np.ndarray) -> np.ndarray:
    over, under, s, t, delta = state["terms"]
    cost = Cost(over, under, state["loss"].tobytes().decode(), s, t, delta)
    y, scale = state["y"], state["scale"]
    even = np.linspace(0, 1, _CANDIDATES)
    quantiles = np.quantile(y, even, method="nearest")
    candidates = np.unique([*quantiles, *(y.min() + even * np.ptp(y)), cost.best(y, scale=scale)])
    row_costs = cost.value(scale[:, None] * candidates, (scale * y)[:, None])

    x = _filled(x, state["means"])
    forecasts = np.empty((len(x), int(state["members"])))
    for member in range(forecasts.shape[1]):
        forest = part(str(member), state)
        neighbours = _membership(forest, forest["leaves"]).T
        leaf_costs = neighbours @ row_costs / np.maximum(neighbours.sum(axis=1), 1)[:, None]
        for start in range(0, len(x), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            costs = _membership(forest, _leaves(forest, x[rows])) @ leaf_costs
            forecasts[rows, member] = candidates[costs.argmin(axis=1)]
    return forecasts


def _filled(x: np.ndarray, means: np.ndarray) -> np.ndarray:
    """The features with the unknown at their means, and then a column of zeros."""
    return np.column_stack([np.where(np.isfinite(x), x, means), np.zeros(len(x))]).astype(np.float32)


def _grow(examples: Examples, columns: np.ndarray, cost: Cost, rng: np.random.RandomState) -> State:
    """The nodes of all trees in one numbering, and the leaf of each training row in each tree.

    Trees are grown one by one, since on so few rows `RandomForestRegressor` spends most of its time on checks.
    """
    x, y = np.ascontiguousarray(examples.x[:, columns]), examples.y / (examples.y.std() or 1)
    _, period = np.unique(examples.period, return_inverse=True)
    weights = (examples.scale / examples.scale.mean()) ** np.mean(cost.exponents)
    grower = DecisionTreeRegressor(
        min_samples_leaf=round(_LEAF_PERIODS * len(y) / examples.periods),
        max_leaf_nodes=_MOST_LEAVES,
        max_features=_SHARE_OF_FEATURES,
        random_state=rng,
    )
    trees = []
    with config_context(skip_parameter_validation=True):
        for _ in range(_TREES):
            drawn = rng.permutation(examples.periods)[period] < min(examples.periods / 2, _MOST_PERIODS)
            trees.append(grower.fit(x, y, weights * drawn, check_input=False).tree_)

    roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])
    children = np.hstack([[tree.children_left, tree.children_right] for tree in trees])
    own_root = np.repeat(roots, [tree.node_count for tree in trees])
    return {
        "roots": roots.astype(np.int16),
        "children": np.where(children == _LEAF, _LEAF, children + own_root).astype(np.int16),
        "feature": columns[np.concatenate([tree.feature for tree in trees]).clip(0)].astype(np.int32),
        "threshold": np.concatenate([tree.threshold for tree in trees]),
        "leaves": (np.column_stack([tree.apply(x) for tree in trees]) + roots).astype(np.int16),
    }


def _leaves(forest: State, x: np.ndarray) -> np.ndarray:
    """The leaf that each row reaches in each tree."""
    nodes, rows = np.tile(forest["roots"], (len(x), 1)), np.arange(len(x))[:, None]
    while True:
        right = x[rows, forest["feature"][nodes]] > forest["threshold"][nodes]
        below = forest["children"][right.astype(np.intp), nodes]
        if (below == _LEAF).all():
            return nodes
        nodes = np.where(below == _LEAF, nodes, below)


def _membership(forest: State, leaves: np.ndarray) -> csr_array:
    """A matrix of rows by nodes, with 1 where the row is in that leaf."""
    starts = np.arange(0, leaves.size + 1, leaves.shape[1])
    return csr_array((np.ones(leaves.size), leaves.ravel(), starts), (len(leaves), len(forest["feature"])))
