"""A user's own feature table, as the building blocks get it: in groups, each of which becomes arrays."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from pydantic import Field

from csrl_duck.api.interrupts import in_workspace
from csrl_duck.config.section import Names, Section, fold
from csrl_duck.errors import InputError, suggest


class FeatureTable(Section):
    features: str
    """The table. Its features must be numeric or boolean, and may be NULL."""
    target_col: str
    """The column to predict. Rows where it is NULL are left out."""
    feature_cols: Names = ()
    """The features; by default every column that has no other role."""
    item_col: Names = ()
    """The columns that split the rows into groups, each of which is treated on its own."""
    date_col: str | None = None
    """Give it if the rows are a time series, so that they are kept in order and not shuffled."""
    seed: int = Field(default=0, ge=0, lt=2**31)
    """The same rows and seed give the same result."""

    def arrays(self, rows: pa.Table, besides: Sequence[str] = ()) -> tuple[list[str], np.ndarray, np.ndarray]:
        """The features' names, x and y, of the rows with a target, in an order that the table's own has no part in."""
        roles = [self.target_col, *self.item_col, *filter(None, [self.date_col]), *besides]
        taken = {find(rows, name) for name in roles}
        names = sorted({find(rows, name) for name in self.feature_cols} or set(rows.column_names) - taken)
        if not names or find(rows, self.target_col) in names:
            raise InputError(f"feature_cols must name at least one column, and not the target {self.target_col!r}.")
        x, y = matrix(rows, names), numbers(rows, self.target_col)
        order = np.lexsort([y, *x.T])
        if self.date_col:
            dates = rows[find(rows, self.date_col)].take(order)
            order = order[pa.table({"date": dates, "at": np.arange(len(order))}).sort_by("date")["at"].to_numpy()]
        order = order[np.isfinite(y[order])]
        return names, x[order], y[order]


def find(rows: pa.Table, name: str) -> str:
    """A column's name as the table spells it."""
    for column in rows.column_names:
        if fold(column) == fold(name):
            return column
    raise InputError(f"The features have no column {name!r}. {suggest(name, rows.column_names)}")


def numbers(rows: pa.Table, name: str) -> np.ndarray:
    """A column, with NaN where it is missing or infinite."""
    column, types = rows[find(rows, name)], pa.types
    kinds = (types.is_integer, types.is_floating, types.is_decimal, types.is_boolean, types.is_null)
    if not any(is_kind(column.type) for is_kind in kinds):
        raise InputError(f"The column {name!r} is not numeric. Encode it as numbers, or leave it out of feature_cols.")
    values = column.cast(pa.float64(), safe=False).to_numpy()
    return np.where(np.isfinite(values), values, np.nan)


def matrix(rows: pa.Table, names: Sequence[str]) -> np.ndarray:
    return np.column_stack([numbers(rows, name) for name in names]).astype(np.float32)


def each_group(task: Callable[[pa.StructScalar], Any], groups: pa.StructArray) -> pa.Array:
    """Each group's result, worked out on all cores."""
    return pa.array(in_workspace(lambda work: work.executor.map(task, list(groups))))
