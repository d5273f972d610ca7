"""Groups the items by their attributes."""

from functools import partial

from csrl_duck.config.model import Settings
from csrl_duck.engine.steps import Step
from csrl_duck.engine.udfs import Fallback, Function
from csrl_duck.models.partition import Partition
from csrl_duck.selection.clustering import assign, cluster


def clustering(settings: Settings) -> Step:
    returns, fallback = "items struct(item integer, cluster integer)[]", Fallback("the clustering", result=_one_cluster)
    return Step(
        "features/groups/item_clusters", Function("cluster_items", partial(cluster_items, settings), returns, fallback)
    )


def cluster_items(settings: Settings, partition: Partition) -> Partition:
    items = partition["items"]
    if (items["cluster"] >= 0).any():
        labels = assign(items["numbers"], items["codes"], items["cluster"])
    else:
        labels = cluster(items["numbers"], items["codes"], settings.clustering, settings.clusters, settings.seed)
    return {"items": {"item": items["key"][:, 0], "cluster": labels}}


def _one_cluster(partition: Partition) -> Partition:
    items = partition["items"]
    return {"items": {"item": items["key"][:, 0], "cluster": items["cluster"].clip(0)}}
