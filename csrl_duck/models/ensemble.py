"""An item's own model: members that see different features, and a rule that combines them.

Forecasts are in the terms of `Examples.y`: multiply by the scale for units.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from csrl_duck.config.model import Settings
from csrl_duck.cost import Cost
from csrl_duck.models.examples import Examples
from csrl_duck.models.handling import HANDLINGS, predict_handled
from csrl_duck.models.learners import Learner, Members, learner_named, network
from csrl_duck.models.partition import Partition
from csrl_duck.models.state import State, nest, part
from csrl_duck.models.validation import out_of_sample

# Members forecast much alike, so the penalty on their weights grows with their number.
_PRIOR_PERIODS_A_MEMBER = 100


@dataclass(frozen=True)
class LearnerSettings:
    learner: str = "network"
    cost_handling: str = "native"
    combine: str = "mean"
    stand_in: Learner | None = None
    """Used in place of the named learner, by a comparison that trains it in its own way."""

    @property
    def in_use(self) -> Learner:
        return self.stand_in or learner_named(self.learner)


@dataclass(frozen=True)
class Ensemble:
    learner: LearnerSettings
    loss: Cost
    """The loss's form. Each item brings its own prices."""
    members: int
    draws: int

    @classmethod
    def of(cls, settings: Settings) -> Self:
        several = settings.method in ("auto", "anchored", "random_subspace")
        draws = settings.draws + (settings.anchors if settings.method == "random_subspace" else 0)
        learner = LearnerSettings(settings.learner, settings.cost_handling, settings.combine if several else "mean")
        return cls(learner, loss_of(settings), settings.members if several else 1, draws)

    def columns(self, features: Partition, seed: int) -> list[np.ndarray]:
        """Each member's columns, from an item's chosen features."""
        order = np.argsort(features["rank"])
        column, drawn = features["key"].ravel()[order], features["drawn"][order]
        return draw_members(column[~drawn], column[drawn], self.members, self.draws, seed)


def loss_of(settings: Settings, loss: str | None = None) -> Cost:
    """The form of the training loss, or of another. Each item brings its own prices."""
    return Cost(1, 1, loss or settings.loss, settings.s, settings.t, settings.delta)


def draw_members(
    anchors: Sequence[int] | np.ndarray, others: Sequence[int] | np.ndarray, members: int, draws: int, seed: int
) -> list[np.ndarray]:
    """Each member's columns: every anchor, and draws with replacement from the others. A repeat counts once."""
    size = (members, draws if len(others) else 0)
    drawn = np.random.default_rng(seed).choice(np.asarray(others, dtype=np.intp), size).tolist()
    return [np.array(list(dict.fromkeys([*anchors, *own])), dtype=np.intp) for own in drawn]


def fit_ensemble(examples: Examples, members: Members, cost: Cost, settings: LearnerSettings, seed: int) -> State:
    """A single model is an ensemble of one. There must be at least one row."""
    state = _fit_members(examples, members, cost, settings, seed)
    if settings.combine == "regression":
        state |= nest("combiner", _fit_combiner(examples, members, cost, settings, seed))
    return state


def predict_members(
    state: State, x: np.ndarray, scale: np.ndarray, cost: Cost, settings: LearnerSettings
) -> np.ndarray:
    """A column of forecasts for each member. They may be negative."""
    inputs = _inputs(x, state["features"], scale, cost)
    return predict_handled(settings.in_use, state, inputs)


def predict_ensemble(
    state: State, x: np.ndarray, scale: np.ndarray, cost: Cost, settings: LearnerSettings
) -> np.ndarray:
    """A forecast of demand itself, which is never negative."""
    return np.maximum(
        combine(state, np.maximum(predict_members(state, x, scale, cost, settings), 0), cost, settings), 0
    )


def combine(state: State, forecasts: np.ndarray, cost: Cost, settings: LearnerSettings) -> np.ndarray:
    if settings.combine == "quantile":
        over, under = cost.prices
        return np.quantile(forecasts, under / (over + under), axis=1)
    mean = forecasts.mean(axis=1)
    if settings.combine == "regression":
        correction = network.predict(part("combiner", state), forecasts.astype(np.float32))
        return mean + correction[:, 0]
    return mean


def decompose(
    member_forecasts: np.ndarray, ensemble_forecast: np.ndarray, actual: np.ndarray, cost: Cost
) -> tuple[float, float, float]:
    """The members' mean cost, the ensemble's, and the ambiguity: what combining saved. All arguments are in units.

    For squared error and a mean, the ambiguity is the members' mean squared distance from the ensemble.
    """
    member_cost = float(cost.value(member_forecasts, actual[:, None]).mean())
    ensemble_cost = float(cost.value(ensemble_forecast, actual).mean())
    return member_cost, ensemble_cost, member_cost - ensemble_cost


def _fit_members(examples: Examples, members: Members, cost: Cost, settings: LearnerSettings, seed: int) -> State:
    features = np.unique(np.concatenate(members)).astype(np.int32)
    inputs = _inputs(examples.x, features, examples.scale, cost)
    shared = np.arange(len(features), inputs.shape[1])
    positions = [np.concatenate([features.searchsorted(own), shared]) for own in members]
    fit = HANDLINGS[settings.cost_handling]
    state = fit(settings.in_use, replace(examples, x=inputs), positions, cost, seed)
    return state | {"features": features}


def _inputs(x: np.ndarray, features: np.ndarray, scale: np.ndarray, cost: Cost) -> np.ndarray:
    """The columns in use. Under some losses the best forecast depends on the size of a unit, so that is one more."""
    inputs = x[:, features] if cost.scale_free else np.column_stack([x[:, features], np.log(scale)])
    return np.ascontiguousarray(inputs, dtype=np.float32)


def _fit_combiner(examples: Examples, members: Members, cost: Cost, settings: LearnerSettings, seed: int) -> State:
    """Regresses what the members' mean missed on their forecasts, so that with little evidence it stays the mean."""

    def forecast(seen: Examples, unseen: Examples) -> np.ndarray:
        return predict_members(
            _fit_members(seen, members, cost, settings, seed), unseen.x, unseen.scale, cost, settings
        )

    later, forecasts = out_of_sample(examples, forecast)
    misses = later.y - forecasts.mean(axis=1)
    # The final members see the later rows too, and so correct a constant miss themselves.
    rows = replace(later, x=forecasts.astype(np.float32), y=misses - cost.best(misses, scale=later.scale))
    prior = _PRIOR_PERIODS_A_MEMBER * len(members)
    return network.fit(rows, [np.arange(len(members))], cost, seed, hidden=0, prior=prior)
