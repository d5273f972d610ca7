"""Fits each item's own model on its own cost."""

from dataclasses import replace
from functools import partial

import numpy as np

from csrl_duck.config.model import Model
from csrl_duck.cost import Cost
from csrl_duck.engine.steps import Fallback, Step, Udf
from csrl_duck.engine.workspace import Workspace
from csrl_duck.levels import LEVELS
from csrl_duck.members import network
from csrl_duck.models.ensemble import Ensemble, LearnerSettings
from csrl_duck.models.learners.network import Network
from csrl_duck.models.own import OwnModel, Pooled
from csrl_duck.models.partition import Task, own_item
from csrl_duck.models.state import State, from_bytes
from csrl_duck.pipeline import selection

OWN_FIT = "the training of an item's own model"

# A correction starts near its best, and more steps gain nothing.
_CORRECTING = {"network": Network(steps=30), "linear": Network(hidden=0, steps=30)}


def loss_of(model: Model) -> Cost:
    return Cost(1, 1, model.loss, model.s, model.t, model.delta)


def ensemble_of(model: Model) -> Ensemble:
    several = model.method in ("auto", "anchored", "random_subspace")
    draws = model.draws + (model.anchors if model.method == "random_subspace" else 0)
    learner = LearnerSettings(model.learner, model.cost_handling, model.combine if several else "mean")
    return Ensemble(learner, loss_of(model), model.members if several else 1, draws)


def fitted_states(work: Workspace, member: str, trial: bool = False) -> list[State]:
    """What each copy of a pooled member learnt."""
    copies = "(from member_fits where trial)" if trial else "member_models"
    found = work.db.execute(f"select state from {copies} where member = ? order by copy", [member]).fetchall()
    return [from_bytes(state) for (state,) in found if state]


def _no_start(x: np.ndarray) -> np.ndarray:
    return np.zeros((len(x), len(LEVELS)))


def _fitting(work: Workspace) -> Task:
    ensemble = ensemble_of(work.context["model"])
    learner = replace(ensemble.learner, stand_in=_CORRECTING.get(ensemble.learner.learner))
    final, trial = fitted_states(work, "network"), work.context["fitting"] and fitted_states(work, "network", True)
    pooled: list[Pooled | None] = [partial(network.quantiles, states) if states else None for states in (final, trial)]
    [(examples,)] = work.db.execute("select coalesce(max(size), 0) from member_models").fetchall()
    if examples and not final:  # The networks failed. With no examples to its name, a start is not believed.
        pooled, examples = [_no_start, _no_start], 0
    return OwnModel(replace(ensemble, learner=learner), work.context["cut"], pooled[0], pooled[1], examples).fit


_FIT = Udf(
    "fit_item",
    _fitting,
    "model blob, trial blob, rows integer, member_cost double, ensemble_cost double, ambiguity double",
    Fallback(OWN_FIT, own_item),
)
FITTING = (
    selection.CHOOSING,
    Step("fit/own_fits", when="own_models training", udf=_FIT),
    Step("fit/item_models"),
)
