"""Trains the members that are pooled across items, on a sample of the pilot's examples."""

from functools import partial

from csrl_duck.config.model import Settings
from csrl_duck.engine.batches import run_in_batches
from csrl_duck.engine.steps import Step, run
from csrl_duck.engine.udfs import Fallback, Function, columns_of
from csrl_duck.engine.workspace import Workspace
from csrl_duck.members import member_named, members_of
from csrl_duck.members.tasks import fit_member
from csrl_duck.models.partition import no_items
from csrl_duck.models.state import State, from_bytes
from csrl_duck.panel import Panel
from csrl_duck.pipeline.features.feature_set import Features
from csrl_duck.pipeline.features.history import example_steps

PILOT_SIZE = 2000

_FEW_PERIODS = 20_000


def fit_pooled(work: Workspace, panel: Panel, settings: Settings, features: Features) -> None:
    """Leaves `member_models`, and the pilot's `examples`."""
    draws = training_draws(work)
    run_in_batches(work, "fit/training_keys", keep=["training_keys"], only="pilot_items", effort=0.1, draws=draws)
    work.create("fit/pooled_keys")
    run_in_batches(
        work,
        "fit/example_keys",
        *example_steps(panel, features),
        keep=["examples"],
        title="Computing features",
        only="pilot_items",
        first_origin=-panel.frequency.memory,
    )
    work.progress.step("Training the pooled models")
    work.create("fit/pooled_sample")
    task = partial(fit_member, columns_of(work.table("pooled_sample").to_arrow_table()))
    function = Function("fit_member", task, "state blob", Fallback("the training of the pooled members", no_items))
    copies = [(name, copy) for name in sorted(members_of(settings)) for copy in range(member_named(name).COPIES)]
    run(work, Step("fit/member_models", function), copies=copies)


def training_draws(work: Workspace) -> int:
    """A second example of each period makes up for little data, or for the items that the pilot leaves out."""
    [(periods, items)] = work.db.execute("select sum(periods), count(*) from items").fetchall()
    return 2 if periods < _FEW_PERIODS or items > PILOT_SIZE else 1


def fitted_states(work: Workspace, member: str) -> list[State]:
    """What each copy of a pooled member learnt."""
    found = work.db.execute("select state from member_models where member = ? order by copy", [member]).fetchall()
    return [from_bytes(state) for (state,) in found if state]
