"""Builds the future's examples, asks every member for its distributions, and blends them."""

from functools import partial

from csrl_duck.decisions.mixtures import mix_plans
from csrl_duck.engine.batches import run_in_batches
from csrl_duck.engine.steps import Step
from csrl_duck.engine.udfs import Fallback, Function
from csrl_duck.engine.workspace import Workspace
from csrl_duck.members import MEMBERS, Setting, member_named, members_of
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
    trains = spec.settings.trains
    members = members_of(spec.settings, trained=trains and not work.is_empty("member_models"))
    if not members:
        work.create("predict/recent_quantiles")
        work.create("predict/no_distributions", "model_distributions")
        work.create("predict/no_shares", "item_shares", all_members=MEMBERS)
        return
    run_in_batches(
        work,
        "predict/example_keys",
        *(example_steps(panel, spec.features) if trains else [Step("predict/bare_examples", table="examples")]),
        "predict/item_histories",
        "predict/recent_quantiles",
        Step("predict/member_distributions", _asker(work, panel, spec, members)),
        "predict/blend",
        "predict/item_shares",
        "predict/plan_lifts" if panel.has_unplanned_periods else None,
        Step("predict/model_distributions", _MIXING),
        keep=["recent_quantiles", "item_shares", "model_distributions"],
        title=title,
        only=only,
        effort=0.4,
        first_origin=0,
        members=members,
        all_members=MEMBERS,
    )


def _asker(work: Workspace, panel: Panel, spec: Spec, members: list[str]) -> Function:
    states = {name: fitted_states(work, name) if member_named(name).COPIES else [] for name in members}
    pretrained = pretrained_name(spec.settings, panel.config.folder)
    calendar = work.table("calendar").filter(f"t > {-panel.frequency.context}").order("t").fetchnumpy()
    past, last_days = (calendar["t"] <= 0).sum(), calendar["last_day"].astype("datetime64[D]")
    setting = Setting(panel.frequency, past, last_days, calendar["length"], Ensemble.of(spec.settings), pretrained)
    columns = ", ".join(f"{name} float[], {name}_trust double" for name in states)
    returns = f"periods struct(item integer, t integer, scale double, {columns})[]"
    fallback = Fallback("the blend", partial(items_in, "examples"))
    return Function("ask_members", partial(ask_members, states, setting), returns, fallback)
