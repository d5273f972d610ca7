"""What each column of an unknown table holds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from csrl_duck.config.source import Source
from csrl_duck.engine.workspace import Workspace
from csrl_duck.sources import Column, Reader
from csrl_duck.sources.conventions import parse_values
from csrl_duck.sources.guessing.names import strength
from csrl_duck.sources.table import UNSAVED_FORMULA

# Totals rows and slips must not hide what a column is.
_MOSTLY = 0.7
# Numbers of receipts may be used again, and customers come back, but seldom.
_RECURRING = 1.2


@dataclass(frozen=True)
class Profile:
    """A column, as a sample of the rows shows it."""

    name: str
    alias: str
    filled: float
    different: int
    is_date: bool
    is_number: bool
    is_flag: bool
    example: str | None
    numbers: np.ndarray = field(compare=False)
    """For each row of the sample, its number, the number of its day, or NaN."""

    @property
    def known(self) -> np.ndarray:
        return self.numbers[~np.isnan(self.numbers)]

    @property
    def whole(self) -> bool:
        return self.is_number and bool((self.known % 1 == 0).all())

    @property
    def is_time(self) -> bool:
        """A spreadsheet dates a time of day in 1899."""
        return bool(re.fullmatch(r"(?i)(1899-\S+ )?\d\d?:\d\d(:[\d.]+)?\s?([ap]\.?m\.?)?", self.example or ""))

    def named(self, *words: str) -> int:
        return strength(self.name, " ".join(words))


def distinct(columns: Sequence[Profile]) -> list[Profile]:
    """Columns that agree in every row are no choice. The one with the plainest name stands for them."""
    plainest: dict[bytes, Profile] = {}
    for column in sorted(columns, key=lambda column: len(column.name)):
        plainest.setdefault(column.numbers.tobytes(), column)
    return [column for column in columns if column in plainest.values()]


def profile_columns(reader: Reader, source: Source, names: Sequence[str]) -> list[Profile]:
    """Loads the columns into `source_text`, and describes each from a sample."""
    work = reader.work
    columns = [Column(name, f"column_{index}", "text") for index, name in enumerate(names)]
    plain = source.model_copy(update={"layout": "long", "date_parts": {}, "count_rows": False})
    reader.read(plain, columns, "source_text", "sales")
    work.create("sources/source_sample", aliases=[column.alias for column in columns])
    work.create("sources/sample_values")
    for role in ("date", "number", "flag"):
        parse_values(work, "sample_values", role, role, source)
    profiles = []
    for column in columns:
        [row] = work.rows("sources/column_profile", alias=column.alias, unsaved=UNSAVED_FORMULA)
        filled, different, dates, numbers, flags, example, values = row
        kinds = (dates >= _MOSTLY, numbers >= _MOSTLY, flags == 1)
        sample = np.array(values or [], float)
        profiles.append(Profile(column.name, column.alias, filled, different, *kinds, example, sample))
    return profiles


@dataclass(frozen=True)
class Rows:
    """The rows of `source_text` that have a value in each of `required`."""

    work: Workspace
    required: Sequence[Profile]

    def count(self, *columns: Profile) -> int:
        """How many different combinations of the columns there are; with no columns, how many rows."""
        aliases, needed = ([column.alias for column in group] for group in (columns, self.required))
        return self.work.rows("sources/combinations", aliases=aliases, required=needed)[0][0]

    def values(self, column: Profile) -> list[str]:
        return [
            value
            for (value,) in self.work.db.execute(
                f"select distinct {column.alias} from source_text order by 1"
            ).fetchall()
            if value
        ]

    def having(self, *columns: Profile) -> "Rows":
        return Rows(self.work, [*self.required, *columns])

    def recurs(self, column: Profile) -> bool:
        """Whether its values come back on other dates, unlike the number of a receipt or a line."""
        return self.count(column, *self.required[:1]) > _RECURRING * self.count(column)

    def fix(self, causes: Sequence[Profile], column: Profile) -> bool:
        """Whether rows that agree in `causes` always agree in the column."""
        return self.count(*causes, column) == (self.count(*causes) if causes else 1)
