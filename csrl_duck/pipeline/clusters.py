"""Groups the items by their attributes."""

from functools import partial

from csrl_duck.config.model import Model
from csrl_duck.engine.steps import Fallback, Udf
from csrl_duck.models.partition import Partition
from csrl_duck.selection.clustering import assign, cluster


def cluster_items(model: Model, partition: Partition) -> Partition:
    items = partition["items"]
    if (items["cluster"] >= 0).any():
        labels = assign(items["numbers"], items["codes"], items["cluster"])
    else:
        labels = cluster(items["numbers"], items["codes"], model.clustering, model.clusters, model.seed)
    return {"items": {"item": items["key"][:, 0], "cluster": labels}}


def _one_cluster(partition: Partition) -> Partition:
    items = partition["items"]
    return {"items": {"item": items["key"][:, 0], "cluster": items["cluster"].clip(0)}}


CLUSTER_ITEMS = Udf(
    "cluster_items",
    lambda work: partial(cluster_items, work.context["model"]),
    "items struct(item integer, cluster integer)[]",
    Fallback("the clustering", result=_one_cluster),
)
