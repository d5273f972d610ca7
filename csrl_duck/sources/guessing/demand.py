"""Guesses where the units sold are: in one column, in a column for each item, or nowhere but in the number of rows."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from csrl_duck.config.section import bare
from csrl_duck.sources.guessing import names
from csrl_duck.sources.guessing.items import identifies
from csrl_duck.sources.guessing.profile import Profile, Rows, distinct
from csrl_duck.sources.guessing.questions import Interview, Settings, each_as
from csrl_duck.sources.spellings import is_total

# Beyond this many numeric columns, trying every three of them takes long, and they are likely items.
_MAX_FACTORS = 12


def guess_demand(
    rows: Rows, columns: Sequence[Profile], keys: Sequence[Profile], interview: Interview, across: bool = False
) -> Settings:
    """`across` if the user has said that each item has a column."""
    dated = rows.required
    numbers = [c for c in columns if c.is_number and (c.known.any() or not len(c.known))]
    others = (names.MONEY, names.LEVEL, names.CODE, names.NOT_SOLD)
    named = [c for c in numbers if c.named(names.DEMAND) and not c.named(*others) and not _has_currency(c)]
    counts = distinct([c for c in named if c.named(names.UNITS)])
    nameless = [c for c in numbers if not c.named(names.DEMAND) and not _is_something_else(c)]
    one_row_each = rows.count(*keys, *dated) == rows.count()
    could_be_items = one_row_each and all(key.named(names.PLACE) for key in keys)
    nameless = [c for c in nameless if could_be_items or not _is_serial(c)]
    as_items = {"layout": "column_per_item", "ignore": [c.name for c in columns if c not in nameless]}
    if across:
        return as_items
    # Beside `Quantity`, others such as `Remaining Quantity` count something else.
    counts = [c for c in counts if bare(c.name) in names.UNITS.split()] or counts
    if len(counts) == 1:
        return {"demand": counts[0].name}

    # A price is the same in all of an item's rows, and takings are a price times a count.
    free = [c for c in counts or named + nameless if not _is_product(c, numbers)]
    if not counts and keys and rows.count(*keys) < rows.count():
        free = [c for c in free if c in named or c.different == 1 or not rows.fix(keys, c)]
    if len(free) == 1 and _is_quantity(free[0], one_row_each):
        return {"demand": free[0].name}
    if could_be_items and not named and len(free) == len(nameless) > 2:
        return as_items
    if len(whole := [c for c in free if c in named and c.whole]) == 1 and not counts and one_row_each:
        return {"demand": whole[0].name}

    options = each_as("demand", sorted(free, key=lambda c: (c not in named, not c.whole)))
    if could_be_items and len(nameless) > 1:
        options[f"an item in each of {', '.join(c.name for c in nameless)}"] = as_items
    options["no quantity: each row is one unit"] = {"count_rows": True}
    options |= each_as("demand", [c for c in numbers if c not in free and not identifies(c)])
    return interview.ask("Which column holds the number of units sold?", options)


def _is_quantity(column: Profile, one_row_each: bool) -> bool:
    """Order lines often hold a single unit. Sums for a period may be weights, but then take more values than prices."""
    if not one_row_each:
        return column.whole and 1 in column.known
    return column.whole or bool(column.named(names.DEMAND)) or column.different > len(column.known) / 4


def _is_something_else(column: Profile) -> bool:
    words = (names.MONEY, names.LEVEL, names.CODE, names.NOT_SOLD, names.CALENDAR, names.CAUSE, names.ADDRESS)
    is_year = column.whole and len(column.known) > 0 and 1990 < column.known.min() <= column.known.max() < 2050
    return bool(column.named(*words, names.PAPERWORK) or is_total(column.name) or is_year or _has_currency(column))


def _has_currency(column: Profile) -> bool:
    return any(sign in f"{column.name}{column.example}" for sign in "$€£¥₹")


def _is_serial(column: Profile) -> bool:
    """Such as a receipt's number: whole, and different in every row."""
    return column.whole and column.different == len(column.known) > 20


def _is_product(column: Profile, numbers: Sequence[Profile]) -> bool:
    """Whether the column is, nearly always, one of the others times another."""
    factors = [c.numbers for c in numbers if c != column and c.different > 1 and not c.is_flag]
    return len(numbers) <= _MAX_FACTORS and any(
        np.isclose(a * b, column.numbers, rtol=0.005)[column.numbers > 0].sum() > 0.9 * (column.numbers > 0).sum()
        for a, b in combinations(factors, 2)
    )
