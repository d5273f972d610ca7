"""Chooses the features of each item's own model: items mark features, and their clusters count the marks as votes."""

from collections.abc import Collection
from functools import partial

import numpy as np

from csrl_duck.config.model import Settings
from csrl_duck.engine.batches import run_in_batches
from csrl_duck.engine.steps import Step
from csrl_duck.engine.udfs import Fallback, Function
from csrl_duck.engine.workspace import Workspace
from csrl_duck.models.partition import Partition, no_items, own_item
from csrl_duck.selection.selectors import SelectorSettings, select

ANCHORING = {"auto", "anchored"}
"""The methods that also mark features on each cluster's pooled rows."""
MARKING = {*ANCHORING, "icpf", "primary"}

ITEM_FALLBACK = Fallback("the selection of an item's features", own_item)
CLUSTER_FALLBACK = Fallback("the selection of a cluster's features", no_items)


def mark_features(settings: Settings, partition: Partition, as_published: bool = False) -> Partition:
    examples = partition["examples"]
    selector = SelectorSettings(
        settings.selector, settings.shadows, settings.trees, settings.rounds, hasty=not as_published
    )
    # The root keeps one huge order from deciding which features matter.
    demand = examples["y"] if as_published else np.sqrt(examples["y"])
    marks = select(examples["x"], demand, selector, partition["seed"])
    return {"marks": {"position": np.arange(len(marks.marked)), "marked": marks.marked, "importance": marks.importance}}


def marker(settings: Settings, fallback: Fallback | None, as_published: bool = False) -> Function:
    returns = 'marks struct("position" integer, marked boolean, importance float)[]'
    return Function("mark_features", partial(mark_features, settings, as_published=as_published), returns, fallback)


def votes_suffice(settings: Settings) -> bool:
    """Whether the method can choose the features of an item that has marked none itself."""
    return settings.method in ANCHORING or (settings.method == "icpf" and settings.icpf_scope == "cluster")


def mark_items(work: Workspace, function: Function, items: str) -> None:
    """Leaves `item_marks` for the own items that this table lists."""
    step = Step("fit/selection/item_marks", function)
    run_in_batches(work, step, keep=["item_marks"], title="Selecting features", only=items, pilot_only=False)


def count_votes(work: Workspace, function: Function, methods: Collection[str]) -> None:
    """From the `item_marks` of the `voters` to `cluster_votes`."""
    if with_cluster_marks := not ANCHORING.isdisjoint(methods):
        work.create("fit/selection/cluster_sample")
        step = Step("fit/selection/cluster_marks", function)
        run_in_batches(work, step, keep=["cluster_marks"], sizes="fit/selection/cluster_sizes")
    work.create("fit/selection/cluster_votes", with_cluster_marks=with_cluster_marks)
