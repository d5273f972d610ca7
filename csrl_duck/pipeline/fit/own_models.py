"""Fits each item's own model, on its own features and its own cost."""

from dataclasses import replace
from functools import partial

import numpy as np

from csrl_duck.config.model import Settings
from csrl_duck.engine.batches import run_in_batches
from csrl_duck.engine.steps import Step
from csrl_duck.engine.udfs import Fallback, Function
from csrl_duck.engine.workspace import Workspace
from csrl_duck.levels import LEVELS
from csrl_duck.members import network
from csrl_duck.models.ensemble import Ensemble
from csrl_duck.models.learners.network import Network
from csrl_duck.models.own import OwnModel, Pooled
from csrl_duck.models.partition import own_item
from csrl_duck.panel import Panel
from csrl_duck.pipeline.features.feature_set import Features
from csrl_duck.pipeline.features.history import example_steps
from csrl_duck.pipeline.fit import selection
from csrl_duck.pipeline.fit.pooled import fitted_states

OWN_FIT = "the training of an item's own model"

# A correction starts near its best, and more steps gain nothing.
_CORRECTING = {"network": Network(steps=30), "linear": Network(hidden=0, steps=30)}
_TRAINING_KEYS = Step("fit/training_keys", table="example_keys")
_RETURNS = "model blob, decomposition struct(rows bigint, member_cost double, ensemble_cost double, ambiguity double)"


def fit_own_models(work: Workspace, panel: Panel, settings: Settings, features: Features) -> None:
    """Adds the `own_items` to `own_models`. Needs the `examples` of those that are `voters`."""
    if not settings.fits_items:
        return
    marking = selection.marker(settings, selection.ITEM_FALLBACK) if settings.method in selection.MARKING else None
    if marking:
        selection.mark_items(work, marking, "voters")
        selection.count_votes(work, marking._replace(fallback=selection.CLUSTER_FALLBACK), [settings.method])
    fitting = ("fit/selection/chosen_features", Step("fit/own_models", _fitter(work, settings)))
    run_in_batches(work, *fitting, keep=["own_models"], title="Fitting each item", only="voters")

    # The examples of any other item are made, used and dropped with its batch.
    work.store("other_items", "select item from own_items anti join voters using (item)")
    if not work.is_empty("other_items"):
        run_in_batches(
            work,
            _TRAINING_KEYS,
            *example_steps(panel, features),
            marking and Step("fit/selection/item_marks", marking),
            *fitting,
            keep=["own_models"],
            title="Fitting the other items",
            only="other_items",
            pilot_only=selection.votes_suffice(settings),
            draws=1,
            first_origin=-panel.frequency.memory,
        )


def build_examples(work: Workspace, panel: Panel, features: Features, draws: int = 1, only: str = "") -> None:
    """Leaves `examples`, in which every past period is a target so many times."""
    run_in_batches(
        work,
        _TRAINING_KEYS,
        *example_steps(panel, features),
        keep=["examples"],
        title="Computing features",
        only=only,
        draws=draws,
        first_origin=-panel.frequency.memory,
    )


def _fitter(work: Workspace, settings: Settings) -> Function:
    ensemble, networks = Ensemble.of(settings), fitted_states(work, "network")
    ensemble = replace(ensemble, learner=replace(ensemble.learner, stand_in=_CORRECTING.get(settings.learner)))
    [(examples,)] = work.db.execute("select coalesce(max(size), 0) from member_models").fetchall()
    pooled: Pooled | None = partial(network.quantiles, networks) if networks else None
    if examples and not networks:  # They failed. With no examples to its name, a start is not believed.
        pooled, examples = _no_start, 0
    return Function("fit_item", OwnModel(ensemble, pooled, examples).fit, _RETURNS, Fallback(OWN_FIT, own_item))


def _no_start(x: np.ndarray) -> np.ndarray:
    return np.zeros((len(x), len(LEVELS)))
