"""Chooses the features of each item's own model."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from csrl_duck.config.model import Model
from csrl_duck.engine.steps import Batched, Fallback, Step, Udf
from csrl_duck.models.partition import Partition, no_items, own_item
from csrl_duck.selection.selectors import SelectorSettings, select


def mark_features(model: Model, partition: Partition, as_published: bool = False) -> Partition:
    examples = partition["examples"]
    settings = SelectorSettings(model.selector, model.shadows, model.trees, model.rounds, hasty=not as_published)
    # The root keeps one huge order from deciding which features matter.
    demand = examples["y"] if as_published else np.sqrt(examples["y"])
    marks = select(examples["x"], demand, settings, partition["seed"])
    return {"marks": {"position": np.arange(len(marks.marked)), "marked": marks.marked, "importance": marks.importance}}


def context(methods: Sequence[str]) -> dict[str, Any]:
    """Which of the steps these methods need."""
    pooled_marks = not {"auto", "anchored"}.isdisjoint(methods)
    return {"pooled_marks": pooled_marks, "voting": pooled_marks or not {"icpf", "primary"}.isdisjoint(methods)}


_MARK = Udf(
    "mark_features",
    lambda work: partial(mark_features, work.context["model"]),
    'marks struct("position" integer, marked boolean, importance float)[]',
    Fallback("the selection of an item's features", own_item),
)
_MARK_CLUSTER = _MARK._replace(fallback=Fallback("the selection of a cluster's features", no_items))
MARKING = Step("selection/item_marks", when="voting training", udf=_MARK)
CHOOSING = Step("selection/chosen_features", when="own_models training")
VOTING = (
    Step("selection/cluster_sample", when="pooled_marks"),
    Batched(
        (Step("selection/cluster_marks", when="pooled_marks", udf=_MARK_CLUSTER),), sizes="selection/cluster_sizes"
    ),
    Step("selection/cluster_votes", when="voting", kept=True),
)
