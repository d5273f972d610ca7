"""Trains the members that are pooled across items, asks every member for its distributions, and blends them."""

from functools import partial

from csrl_duck.engine.steps import Fallback, Step, Udf
from csrl_duck.engine.udfs import columns_of
from csrl_duck.engine.workspace import Workspace
from csrl_duck.members.tasks import ask_members, fit_member
from csrl_duck.members.weights import prior_weights, weigh_members
from csrl_duck.models.partition import Task, items_in, no_items
from csrl_duck.pipeline.own_models import ensemble_of, fitted_states, loss_of


def _fitting(work: Workspace) -> Task:
    return partial(fit_member, columns_of(work.db.table("pooled_sample").to_arrow_table()))


def _asking(work: Workspace, trial: bool = False) -> Task:
    states = {name: fitted_states(work, name, trial) for name in work.context["members"]}
    facts = {name: work.context[name] for name in ("frequency", "pretrained", "pooled", "history", "since")}
    facts |= {"horizon": work.context["panel"].horizon, "ensemble": ensemble_of(work.context["model"])}
    facts |= {"trial": trial}
    return partial(ask_members, states, loss_of(work.context["model"]), facts)


_OPINIONS = """opinions struct(
    member varchar, item integer, t integer, step integer, scale double, trust double, quantiles float[]
)[]"""
_FIT = Udf("fit_member", _fitting, "state blob", Fallback("the training of the pooled members", no_items))
_ASK_TRIALS = Udf(
    "ask_members", partial(_asking, trial=True), _OPINIONS, Fallback("the trials of the members", no_items)
)
_ASK = Udf("ask_members", _asking, _OPINIONS, Fallback("the blend", partial(items_in, "examples")))
_WEIGH = Udf(
    "weigh_members",
    lambda work: partial(weigh_members, work.context["members"], loss_of(work.context["model"])),
    """weights struct(
        member varchar, kind integer, reach integer, weight double, default_weight double, validation_cost double
    )[]""",
    Fallback("the learning of the members' weights", result=prior_weights),
)
POOLING = (
    Step("members/pooled_sample", "Training the pooled models", "learning fitting"),
    Step("members/member_fits", when="learning fitting", udf=_FIT),
    Step("members/member_models", when="learning fitting", kept=True),
)
TRYING = Step("members/member_trials", when="learning fitting", udf=_ASK_TRIALS)
WEIGHING = (
    Step("blend/member_weights", when="learning fitting", udf=_WEIGH, kept=True),
    Step("blend/blend_weights", when="pooled"),
    Step("blend/trial_distributions", when="learning fitting"),
)
BLENDING = (
    Step("members/member_distributions", when="learning", udf=_ASK),
    Step("blend/item_shares", when="learning"),
    Step("blend/model_distributions", when="learning"),
)
