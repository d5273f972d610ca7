"""What the Python functions return."""

from collections.abc import Iterator
from datetime import date

import polars as pl

from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import suggest
from csrl_duck.panel import Panel
from csrl_duck.store.catalog import declared, named_rows

# Views that need nothing but this run's own tables.
_VIEWS = ("quantiles", "total_quantiles", "drivers", "actuals_and_forecasts")


class Results:
    """A command's result tables as polars frames: `results.forecasts`, or `results["forecasts"]`.

    `results.origin` is the last period of sales that was used.
    """

    def __init__(self, tables: dict[str, pl.DataFrame], origin: date) -> None:
        self._tables, self.origin = tables, origin

    def __getitem__(self, name: str) -> pl.DataFrame:
        if name not in self._tables:
            raise KeyError(f"There is no table {name!r}. {suggest(name, self._tables)}")
        return self._tables[name]

    def __getattr__(self, name: str) -> pl.DataFrame:
        if name.startswith("_"):  # pickle looks for its hooks before there are any tables.
            raise AttributeError(name)
        try:
            return self[name]
        except KeyError as error:
            raise AttributeError(*error.args) from None

    def __iter__(self) -> Iterator[str]:
        return iter(self._tables)

    def __dir__(self) -> list[str]:
        return [*self, "origin"]

    def __repr__(self) -> str:
        return f"Results({', '.join(f'{name}: {len(table):,} rows' for name, table in self._tables.items())})"


def collect(work: Workspace, panel: Panel, command: str) -> Results:
    names = [
        table.name
        for table in declared().values()
        if table.command == command and (table.name in _VIEWS or (table.work_table and work.has(table.work_table)))
    ]
    names += ["part_quantiles"] * ("part_forecasts" in names)
    names = ["model"] if command == "train" else names
    return Results({name: pl.DataFrame(named_rows(work, panel, name)) for name in names}, panel.origin)
