"""What a UDF's task takes and returns."""

from collections.abc import Callable
from typing import Any

import numpy as np

Partition = dict[str, Any]
"""A struct's fields by name. A field that is a list of rows is itself such a dict, of NumPy columns."""
Task = Callable[[Partition], Partition]


def no_rows(partition: Partition) -> Partition:
    return {}


def no_items(partition: Partition) -> list[int]:
    return []


def own_item(partition: Partition) -> list[int]:
    return [partition["item"]]


def items_in(rows: str, partition: Partition) -> list[int]:
    """Those that begin the keys of one of its lists of rows."""
    return np.unique(partition[rows]["key"][:, :1]).tolist()
