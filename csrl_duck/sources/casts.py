"""Casts each column of `source_cells` strictly by its role."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from csrl_duck.config.source import Source
from csrl_duck.engine.templates import identifier
from csrl_duck.engine.workspace import Workspace
from csrl_duck.sources import spellings
from csrl_duck.sources.column import Column
from csrl_duck.sources.conventions import DATE_ORDERS, DECIMALS, Choice, choose, parse_values, settle
from csrl_duck.sources.findings import Findings, Undecided, shown
from csrl_duck.sources.table import RECALCULATE, UNSAVED_FORMULA

_TYPES = {"date": "DATE", "number": "DOUBLE", "covariate": "DOUBLE", "flag": "BOOLEAN"}
# Orders that are yet to be delivered may have no date. More than this share points to the wrong column.
MOST_UNDATED = 0.1
_NUMBER = ("is not a number", "Correct it, or leave the cell empty if it is unknown.")
_FAULTS = {
    "number": _NUMBER,
    "covariate": _NUMBER,
    "flag": ("is neither true nor false", "Write true or false, yes or no, or 1 or 0."),
    "date": (
        "is not a date, or not written like the others",
        'Correct it, or say how dates are written, as in date_order = "dmy" or date_format = "%G%V".',
    ),
}


@dataclass(frozen=True)
class Cast:
    column: Column
    type: str
    readings: Sequence[int] = ()
    """If the column is parsed from text, which reading holds for each file."""


@dataclass(frozen=True)
class Caster:
    work: Workspace
    source: Source
    dialects: Sequence[str]
    findings: Findings

    def cast(self, columns: Sequence[Column], types: Mapping[str, str], required: set[str]) -> list[Cast]:
        """Decides how to cast each column from its present type, and records every value that will not go."""
        choices = {c: self._choose(c, types[f"_{c.alias}"], c.alias in required) for c in columns}
        casts = []
        for column, own in choices.items():
            if own is None:
                casts.append(Cast(column, types[f"_{column.alias}"]))
                continue
            alike = [
                c for other in columns if _TYPES.get(other.role) == _TYPES[column.role] for c in choices[other] or ()
            ]
            settled = [settle(choice, alike) for choice in own]
            for choice in settled:
                self._report(column, choice)
            readings = {part: choice.reading for choice in settled for part in choice.parts}
            casts.append(
                Cast(column, _TYPES[column.role], [readings.get(part, 1) for part in range(len(self.dialects))])
            )
        sold = [cast for cast in casts if (cast.column.alias, cast.type) in (("date", "DATE"), ("demand", "DOUBLE"))]
        if self.findings.section == "sales" and len(sold) == 2:
            self.work.create("sources/sale_times", casts=sold, timed=True)
        return casts

    def _choose(self, column: Column, kind: str, required: bool) -> list[Choice] | None:
        """How the column's own values say that it is written, or None if it keeps its type."""
        # The sales have text columns only while `csrl init` looks them over, and most of those will not be needed.
        needed = "workbook" in self.dialects and not (
            column.role in ("text", "raw") and self.findings.section == "sales"
        )
        if needed and kind == "VARCHAR" and (unsaved := self._rows(column, "equal", value=UNSAVED_FORMULA)):
            self.findings.refuse(unsaved, column.name, "is a formula with no saved result", RECALCULATE)
            return None
        if required:
            self._refuse_empty(column, self._rows(column, "empty", kind=kind))
        if kind in ("DOUBLE", "DATE"):
            endless = self._rows(column, "infinite")
            self.findings.refuse(endless, column.name, "is not finite", "Correct it, or make it NULL.")
        if kind == "VARCHAR" and column.role == "key":
            action = "kept, but different items may now share a code: export the column as text"
            self.findings.note_rows(
                "codes that a spreadsheet rounded", self._rows(column, "rounded"), action, "warning"
            )
        if kind != "VARCHAR" or column.role not in _TYPES:
            return None
        parse_values(self.work, "source_cells", column.alias, column.role, self.source)
        choices = choose(self.work, column.alias, column.role, self.dialects)
        if column.role == "covariate" and any(choice.misfits for choice in choices) and self._is_text(column):
            return None
        if column.role == "number":
            unknown = self._rows(column, "unknown")
            self.findings.note_rows(f"{column.name} written as missing", unknown, "taken as unknown")
        return choices

    def _refuse_empty(self, column: Column, empty: list[tuple[Any, ...]]) -> None:
        cure = "Fill it in, or remove the row."
        if empty and self.findings.section == "sales":
            [(rows,)] = self.work.db.execute("select count(*) from source_cells").fetchall()
            if column.role == "date" and empty[0][3] <= MOST_UNDATED * rows:
                return
            cure += f" To leave such rows out, set where = '{identifier(column.name)} is not null'."
        self.findings.refuse(empty, column.name, "is not allowed here", cure)

    def _is_text(self, column: Column) -> bool:
        """Whether a covariate that holds words is a category, and not numbers with a slip or two."""
        [(numbers, words, share_of_words)] = self.work.rows("sources/word_counts", alias=column.alias)
        if words and (numbers <= words or share_of_words > 0.1):
            return True
        # Attributes such as sizes do mix numbers and words.
        if words and self.findings.section == "items":
            self.findings.note_rows(f"words among {column.name}", self._rows(column, "words"), "read as categories")
            return True
        return False

    def _report(self, column: Column, choice: Choice) -> None:
        if choice.misfits:
            rows = self._rows(column, "misfit", choice=choice)
            self.findings.refuse(rows, column.name, *(_lacking_week(column, rows[0][2]) or _FAULTS[column.role]))
        elif choice.rival:
            part, line, value, _ = self._rows(column, "ambiguous", choice=choice)[0]
            [(readings,)] = self.work.rows("sources/readings_of", alias=column.alias, value=value)
            setting, options = ("date_order", DATE_ORDERS) if column.role == "date" else ("decimal", DECIMALS)
            meanings = {
                option: f"{reading:g}" if isinstance(reading, float) else str(reading)
                for option, reading in zip(options, readings, strict=False)
                if reading is not None
            }
            cell = f"{self.findings.places[part]}, row {line}, column {column.name!r}: {shown(value)}"
            fault = f"{cell} can be read in more than one way, and no other value settles it."
            self.findings.add(Undecided.between(fault, setting, meanings))

    def _rows(self, column: Column, test: str, **context: Any) -> list[tuple[Any, ...]]:
        return self.work.rows("sources/faulty_cells", column=column, test=test, words=spellings, **context)


def _lacking_week(column: Column, value: str) -> tuple[str, str] | None:
    """The fault and cure for week 53 of a year that has 52."""
    found = re.fullmatch(r"((?:19|20)\d\d)\D*53|\D*53\D+((?:19|20)\d\d)", value.strip())
    if column.role != "date" or not found or date(year := int(found[1] or found[2]), 12, 28).isocalendar().week == 53:
        return None
    return (
        f"is week 53, but {year} has 52 ISO weeks",
        "These weeks are numbered another way, so export the date on which each starts in place of its number.",
    )
