"""What the sections that name a table share: how its rows find their items, and its optional keys their columns."""

from typing import NamedTuple, Self

from pydantic import model_validator

from csrl_duck.config.section import Names, fold
from csrl_duck.config.source import Source
from csrl_duck.errors import suggest


class OptionalColumn(NamedTuple):
    """How a key that the config leaves out finds its column. The patterns are on a name's words."""

    look_alikes: str = "$^"
    """Names that may mean the same, and are questioned."""
    by_name: bool = True
    """It takes the column of its own name."""
    suffix: str = "$^"
    """A word that may follow its own name."""
    unless_beside: str = "$^"
    """Beside such a column, its own name may mean something else."""


class Table(Source):
    @property
    def given(self) -> bool:
        return bool(self.source or self.query)

    def same_rows(self, other: "Table") -> bool:
        return all(getattr(self, key) == getattr(other, key) for key in ("source", "query", "postgres", "sheet"))

    def optional_columns(self) -> dict[str, OptionalColumn]:
        return {}

    def _require_source(self) -> None:
        if not self.given:
            raise ValueError("give `source`, a file or table, or `query`.")


class Required(Table):
    """A section that means nothing without its table."""

    @model_validator(mode="after")
    def _has_a_table(self) -> Self:
        self._require_source()
        return self


class Keyed(Table):
    """A table whose rows belong to items."""

    item: Names | dict[str, str] | None = None
    """The key columns: a list, or `{ name_in_sales = "name here" }`. By default, those shared with the sales."""

    def key_names(self, keys: tuple[str, ...]) -> dict[str, str]:
        """For each of the sales keys that this table is said to have, its name here."""
        if self.item is None or not keys:
            return {}
        known = {fold(key): key for key in keys}
        written = self.item if isinstance(self.item, dict) else {name: name for name in self.item}
        strangers = [name for name in written if fold(name) not in known]
        if not strangers:
            return {known[fold(name)]: here for name, here in written.items()}
        if isinstance(self.item, tuple) and len(self.item) == len(keys):
            # Keys that keep their name match by it, and the others in order.
            kept = {known[fold(name)]: name for name in self.item if name not in strangers}
            return kept | dict(zip((key for key in keys if key not in kept), strangers, strict=False))
        raise ValueError(
            f"{strangers[0]!r} is not in sales.item. {suggest(strangers[0], keys)} "
            f'If it is a key under another name, write item = {{ {keys[-1]} = "{strangers[0]}" }}.'
        )
