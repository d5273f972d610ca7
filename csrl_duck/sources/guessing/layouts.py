"""Layouts that csrl does not read. Each is named, with a `query` that turns it into rows of sales."""

import re
from collections.abc import Sequence

from csrl_duck.engine.templates import identifier, text
from csrl_duck.sources.casts import MOST_UNDATED
from csrl_duck.sources.guessing import names
from csrl_duck.sources.guessing.profile import Profile, Rows
from csrl_duck.sources.guessing.questions import Settings, each_as
from csrl_duck.sources.header import UNDER
from csrl_duck.sources.spellings import is_total

Question = tuple[str, dict[str, Settings]]

_COUNT = r"\d+ ?[xX×] "
_SEPARATORS = ",;+|\n"
# A few names may begin with another and end with a third, as a meal's does.
_LEAST_LISTS = 0.2


def measures_under_dates(rows: Rows, columns: Sequence[Profile]) -> Question | None:
    measures = dict.fromkeys(
        c.name.rpartition(UNDER)[2] for c in columns if re.search(rf"\d.*{re.escape(UNDER)}", c.name)
    )
    keys = [c for c in columns if UNDER not in c.name and not is_total(c.name)]
    if len(columns) - len(keys) < 3 * max(len(measures), 2) or not keys:
        return None
    # A row that lacks a key adds up others.
    kept = [f"{identifier(key.name)} is not null" for key in keys]
    kept += [f"{identifier(keys[0].name)} <> {text(label)}" for label in rows.values(keys[0]) if is_total(label)]
    listed, options = ", ".join(identifier(key.name) for key in keys), {}
    for measure in sorted(measures, key=lambda name: -names.strength(name, names.DEMAND)):
        cells = text(rf"^(.*\d.*) \| {re.escape(measure)}\z".replace(r"\ ", " "))
        chosen = f"select {listed}, columns({cells}) as '\\1' from source where {' and '.join(kept)}"
        query = f"from ({chosen}) unpivot (units for date in (columns(* exclude ({listed}))))"
        options[f"a query that takes {measure}"] = {"query": query}
    return "The table has several measures under each date. Which is the units sold?", options


def products_in_one_cell(rows: Rows, product: Profile, columns: Sequence[Profile]) -> Question | None:
    values, cell = set(rows.values(product)), identifier(product.name)
    lists = {mark: [value for value in values if _is_list(value, mark, values)] for mark in _SEPARATORS}
    mark = max(lists, key=lambda each: len(lists[each]))
    counted = [value for value in values if re.match(_COUNT, value)]
    if len(counted) > (1 - _LEAST_LISTS) * len(values):
        example = max(sorted(counted), key=len)
        pieces = f"string_split(regexp_replace({cell}, '[,;+|] *({_COUNT})', chr(10) || '\\1', 'g'), chr(10))"
        read = f"regexp_replace(piece, '^{_COUNT}', '') as product, regexp_extract(piece, '^\\d+') as quantity"
    elif len(lists[mark]) > max(2, _LEAST_LISTS * len(values)):
        example, pieces = min(lists[mark]), f"string_split({cell}, {text(mark)})"
        read = "trim(piece) as product, 1 as quantity"
    else:
        return None
    # Numbers are the whole order's, and would count once for each product.
    kept = ", ".join(identifier(c.name) for c in columns if c != product and (c in rows.required or not c.is_number))
    query = f"select {kept}, {read} from (select *, unnest({pieces}) as piece from source)"
    codes = each_as("item", [c for c in columns if c != product and c.named(names.BARCODE) and c.filled])
    options = codes | {
        "a query that splits them": {"query": query},
        "taking each cell as one item": {"item": product.name},
    }
    return f"{product.name} has several products, or their quantities, in one cell, as in {example!r}.", options


def _is_list(value: str, mark: str, values: set[str]) -> bool:
    pieces = [piece.strip() for piece in value.split(mark)]
    return sum(piece in values for piece in pieces) > 1


def dates_shown_once(rows: Rows, columns: Sequence[Profile]) -> Question | None:
    """An order's first line has its date, and the lines below it have only a product and its quantity."""
    every = Rows(rows.work, [])
    of_order = [c for c in columns if every.having(c).count() == rows.having(c).count() > 0]
    undated = max(every.having(c).count() - rows.having(c).count() for c in columns)
    if len(rows.required) != 1 or undated <= MOST_UNDATED * every.count():
        return None
    date = identifier(rows.required[0].name)
    filled = ", ".join(
        f"max({name}) over (partition by _order) as {name}" for name in (identifier(c.name) for c in of_order)
    )
    lines = "select *, row_number() over () as _line from source"
    numbered = f"select *, count({date}) over (order by _line) as _order from ({lines})"
    query = f"select * exclude (_line, _order) replace ({filled}) from ({numbered})"
    question = f"{undated:,} lines have no {rows.required[0].name}."
    return question, {"a query that takes it from the line above": {"query": query}}


def variants_apart(keys: Sequence[Profile], variant: Profile) -> Question:
    """A key cannot be empty, and a product with one variant often leaves that so."""
    product, name = max(keys, key=lambda key: not key.named(names.PLACE)), "Item and variant"
    cell = identifier(product.name)
    joined = f"if({cell} is null, null, concat_ws(' / ', {cell}, {identifier(variant.name)}))"
    apart = {
        "query": f"select *, {joined} as {identifier(name)} from source",
        "item": [name if key == product else key.name for key in keys],
    }
    options: dict[str, Settings] = {
        "each variant": apart,
        f"each {product.name} as a whole": {"item": [key.name for key in keys]},
    }
    return f"{variant.name} tells variants of one {product.name} apart. What should be forecast?", options
