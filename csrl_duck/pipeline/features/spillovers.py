"""How plans act beyond their own item and period: the dip after a promotion, and what rivals take."""

from csrl_duck.engine.batches import run_in_batches
from csrl_duck.engine.workspace import Workspace
from csrl_duck.panel import Panel
from csrl_duck.pipeline.features.seasons import learn_plan_weights


def find_spillovers(work: Workspace, panel: Panel, only: str = "") -> None:
    """Leaves `item_spillovers`. What the model lacks is learnt here. `only` must hold whole rival groups."""
    if not work.has("plan_weights"):
        learn_plan_weights(work, panel)
    run_in_batches(work, "features/spillovers/plan_pressures", keep=["plan_pressures"], only=only, effort=0.1)
    if not work.has("rivalry"):
        work.create("fit/rivalry")
    if not work.has("rival_groups"):
        work.create("features/spillovers/rival_groups")
    work.create("features/spillovers/item_spillovers")
    work.drop("plan_pressures")
