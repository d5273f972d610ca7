"""Finds the header row, below any title."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from csrl_duck.config.section import fold
from csrl_duck.errors import InputError
from csrl_duck.sources.limits import MAX_COLUMNS
from csrl_duck.sources.spellings import months
from csrl_duck.sources.table import STORED_NUMBER

HEAD_ROWS = 100

# A word, or a date as wide sheets have them.
_NAME = re.compile(r"[^\W\d]|\d[-/.]\d+[-/.]\d|^(19|20)\d\d([-/.]?\d\d|$)|^\d\d?[-/.](19|20)\d\d$")


@dataclass(frozen=True)
class Header:
    line: int
    names: list[str]
    matches: int
    """How many of the names the config mentions."""


def find_header(head: Sequence[Sequence[str]], mentioned: frozenset[str], given: Sequence[str]) -> Header:
    """The first row with most of the config's column names, or else with most cells that look like names."""
    if given:
        return Header(0, list(given), len(given))
    wanted = set(map(_bare, mentioned))

    def merit(index: int) -> tuple[int, int, bool]:
        cells = {fold(cell) for cell in head[index][:MAX_COLUMNS]} - {""}
        followed = any(cell.strip() for row in head[index + 1 : index + 2] for cell in row)
        # One name alone, such as a title of "Sales", does not outrank a full row.
        matches = len(set(map(_bare, cells)) & wanted) if len(cells) > 1 else 0
        return matches, sum(bool(_NAME.search(cell)) for cell in cells), followed

    filled = [index for index, row in enumerate(head) if any(map(fold, row))]
    if not filled:
        return Header(0, [], 0)
    best = max(filled, key=merit)
    names = [cell.lstrip(STORED_NUMBER).strip() for cell in head[best]]
    return Header(best + 1, _with_years(names, head[best - 1]) if best else names, merit(best)[0])


def respelt(header: Sequence[str], wanted: Iterable[str]) -> list[str]:
    """The header, with `On Hand` as `on_hand` if that is wanted and no column has the very name."""
    present = set(map(fold, header))
    exact = set(map(fold, wanted))
    missing = {_bare(name): name for name in exact - present}
    return [name if not name or fold(name) in exact else missing.get(_bare(name), name) for name in header]


def _bare(name: str) -> str:
    return re.sub(r"[-_ .]", "", fold(name))


def _with_years(names: list[str], above: Sequence[str]) -> list[str]:
    """A pivot table writes each year once, in a row above its months or quarters."""
    year, dated = "", []
    for name, over in zip_longest(names, above[: len(names)], fillvalue=""):
        if over.strip():
            year = over.strip() if re.fullmatch(r"(19|20)\d\d", over.strip()) else ""
        is_period = year and (fold(name).strip(".") in months() or re.fullmatch(r"(q|qtr|k?w|week) ?\d\d?", fold(name)))
        dated.append(f"{name} {year}" if is_period else name)
    return dated


def check_width(place: str, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"{place} has {columns:,} columns, and the limit is {MAX_COLUMNS:,}. Put dates in rows.")
