"""Finds the header row, below any title."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, zip_longest

from csrl_duck.config.section import fold
from csrl_duck.errors import InputError
from csrl_duck.sources.limits import MAX_COLUMNS
from csrl_duck.sources.spellings import months
from csrl_duck.sources.table import STORED_NUMBER

HEAD_ROWS = 100
UNDER = " | "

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
    for lower in (best + 1, best):
        if 0 < lower < len(head) and (joined := _under_groups(head[lower - 1], head[lower])):
            return Header(lower + 1, joined, merit(best)[0])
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


def _under_groups(above: Sequence[str], names: Sequence[str]) -> list[str] | None:
    """Where the same measures stand under each date, a name is both: `Jan 2026 | Units`."""
    if sum(bool(re.search(r"\d", cell)) for cell in above) < 3 or any(re.search(r"\d", name) for name in names):
        return None
    repeated = {name for name, count in Counter(names).items() if name.strip() and count > 2}
    labels = [cell.strip() for cell in above] + [""] * len(names)
    groups: Iterable[str] = accumulate(labels, lambda last, own: own or last)
    joined = [
        f"{group}{UNDER}{name.strip()}" if name in repeated else name.strip() or group
        for group, name in zip(groups, names, strict=False)
    ]
    return joined if len(repeated) > 1 and not any(map(_is_period, repeated)) else None


def _is_period(name: str) -> bool:
    return fold(name).strip(".") in months() or bool(re.fullmatch(r"(q|qtr|k?w|week) ?\d\d?", fold(name)))


def unique(header: Sequence[str]) -> list[str]:
    counts = Counter(map(fold, header))
    return [name for name in header if counts[fold(name)] == 1]


def _with_years(names: list[str], above: Sequence[str]) -> list[str]:
    """A pivot table writes each year once, in a row above its months or quarters."""
    year, dated = "", []
    for name, over in zip_longest(names, above[: len(names)], fillvalue=""):
        if over.strip():
            year = over.strip() if re.fullmatch(r"(19|20)\d\d", over.strip()) else ""
        dated.append(f"{name} {year}" if year and _is_period(name) else name)
    return dated


def check_width(place: str, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"{place} has {columns:,} columns, and the limit is {MAX_COLUMNS:,}. Put dates in rows.")
