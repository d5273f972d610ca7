"""Builds the future's examples, asks every member for its distributions, and blends them."""

from functools import partial

from csrl_duck.decisions.mixtures import mix_plans
from csrl_duck.engine.batches import run_in_batches
from csrl_duck.engine.steps import Step
from csrl_duck.engine.udfs import Fallback, Function
from csrl_duck.engine.workspace import Workspace
from csrl_duck.members import MEMBERS, Setting, members_of
from csrl_duck.members.pretrained import pretrained_name
from csrl_duck.members.tasks import ask_members
from csrl_duck.models.ensemble import Ensemble
from csrl_duck.models.partition import items_in
from csrl_duck.panel import Panel
from csrl_duck.pipeline.features.history import example_steps
from csrl_duck.pipeline.fit.pooled import fitted_states
from csrl_duck.pipeline.model import Spec

_MIXING = Function("mix_plans", mix_plans, "periods struct(item integer, t integer, quantiles double[])[]")


def ask_models(work: Workspace, panel: Panel, spec: Spec, title: str = "", only: str = "") -> None:
    """Leaves `model_distributions`, `item_shares` and `recent_quantiles`."""
    if not spec.settings.learns:
        work.create("predict/recent_quantiles")
        work.create("predict/no_distributions", "model_distributions")
        return
    run_in_batches(
        work,
        "predict/example_keys",
        *example_steps(panel, spec.features),
        "predict/recent_quantiles",
        Step("predict/member_distributions", _asker(work, panel, spec)),
        "predict/blend",
        "predict/item_shares",
        "predict/plan_lifts" if panel.has_unplanned_periods else None,
        Step("predict/model_distributions", _MIXING),
        keep=["recent_quantiles", "item_shares", "model_distributions"],
        title=title,
        only=only,
        effort=0.4,
        first_origin=0,
        members=members_of(spec.settings),
        all_members=MEMBERS,
    )


def _asker(work: Workspace, panel: Panel, spec: Spec) -> Function:
    states = {name: fitted_states(work, name) for name in members_of(spec.settings)}
    pretrained = pretrained_name(spec.settings, panel.config.folder)
    setting = Setting(panel.frequency, spec.features.horizon, panel.history, Ensemble.of(spec.settings), pretrained)
    columns = ", ".join(f"{name} float[], {name}_trust double" for name in states)
    returns = f"periods struct(item integer, t integer, scale double, {columns})[]"
    fallback = Fallback("the blend", partial(items_in, "examples"))
    return Function("ask_members", partial(ask_members, states, setting), returns, fallback)
