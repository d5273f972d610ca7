"""Guesses which columns tell one item from another."""

from collections.abc import Sequence

from csrl_duck.sources.guessing import names
from csrl_duck.sources.guessing.profile import Profile, Rows
from csrl_duck.sources.guessing.questions import Interview, Settings, each_as, none_found

_QUESTION = "Which column says what was sold?"
_MOST_CODES = 500
_LEAST_DENSITY = 0.25
_OF_THE_DAY, _OF_OTHERS = (names.CALENDAR, names.CAUSE), (names.PARTY, names.PLACE, names.ADDRESS)


def guess_item(rows: Rows, columns: Sequence[Profile], interview: Interview) -> Settings:
    """The product's column, and those that tell its series apart. The rows require the date, unless they are wide."""
    dated = rows.required
    labels = [c for c in columns if c.filled > (0.7 if dated else 0.4) and _is_label(c, bool(dated))]
    products = [c for c in labels if c.named(names.PRODUCT) and not c.named(names.GROUP)]
    if dated and not products:
        alone = [c.name for c in labels if c.different == 1 and c.filled == 1][:1]
        is_one_series = rows.count(*dated) == rows.count()  # Or else it has one line for each moment.
        # A receipt's number hardly recurs, and a weekday's name follows from the date.
        labels = [c for c in labels if rows.count(c) <= max(20, rows.count() / 2)]
        if is_one_series:
            labels = [c for c in labels if c.different > 1 and rows.recurs(c) and not c.named(*_OF_THE_DAY)]
        else:
            labels = [c for c in labels if not rows.fix(dated, c)]
        if is_one_series and not labels:
            return {"item": alone}
        products = [c for c in labels if c.named(names.NAME) and not c.named(*_OF_THE_DAY, names.GROUP, *_OF_OTHERS)]
        if is_one_series and not products:
            return _asked(labels, columns, interview, bool(dated))
    worded = [c for c in columns if c in labels or not (c.is_number or c.is_date)]
    if keys := [_likest_an_item(rows, products, worded)] if products else _by_values(rows, labels, columns):
        # A department's number may tell series apart too.
        measures = (names.DEMAND, names.MONEY, names.LEVEL, names.PAPERWORK, names.CALENDAR)
        codes = [c for c in columns if dated and c.whole and c.different <= _MOST_CODES and not c.named(*measures)]
        keys = _with_places(rows, keys, [*labels, *codes])
        return {"item": [column.name for column in columns if column in keys]}
    return _asked(labels, columns, interview, bool(dated))


def _asked(labels: Sequence[Profile], columns: Sequence[Profile], interview: Interview, dated: bool) -> Settings:
    choices = sorted(labels or [c for c in columns if c.whole or not c.is_number], key=_merit, reverse=True)
    options = each_as("item", choices)
    if 1 < len(labels) <= 3:
        options["these together"] = {"item": [column.name for column in labels]}
    if dated:
        options["a file that holds one item only"] = {"item": []}
    if not options:
        raise none_found("item", "item codes", columns)
    return interview.ask(_QUESTION, options)


def _likest_an_item(rows: Rows, products: Sequence[Profile], labels: Sequence[Profile]) -> Profile:
    """Of the columns that are named for a product, the one that behaves like one: it recurs, and is complete."""
    # Another column may say the same of more rows, or be the code of a name.
    gapped = [
        (rows.having(c), c) for c in products if rows.having(c).count() < rows.count() or not c.named(names.PRODUCT)
    ]
    twins = [c for c in labels if any(some.fix([c], code) and some.fix([code], c) for some, code in gapped)]
    conduct = {c: (rows.recurs(c), rows.having(c).count()) for c in (*products, *twins)}
    products = [c for c in conduct if conduct[c] == max(conduct.values())]

    def refines(finer: Profile, coarser: Profile) -> bool:
        return rows.fix([finer], coarser) and rows.count(finer) >= 2 * rows.count(coarser)

    # A column that many products share, such as a tax code, is a group.
    best = max(
        products, key=lambda c: (bool(c.named(names.BARCODE)) or not any(refines(o, c) for o in products), _merit(c))
    )
    # A code that has had several names, though never two on one date, is that of a product that was renamed.
    renamed = [
        c
        for c in labels
        if c.named(names.CODE) and not best.named(names.CODE) and not c.named(names.GROUP, names.PLACE, names.PARTY)
        if rows.having(c).count() == conduct[best][1] and rows.count(c) < rows.count(best) and not refines(best, c)
        if rows.required and rows.fix([best], c) and rows.fix([c, *rows.required], best)
    ]
    return (renamed or [best])[0]


def variant_of(rows: Rows, keys: Sequence[Profile], columns: Sequence[Profile]) -> Profile | None:
    """A column that tells one product's sizes or colours apart."""
    if any(key.named(names.BARCODE) for key in keys):
        return None
    for column in (c for c in columns if c.named(names.VARIANT) and not c.is_number and c.filled):
        some = rows.having(*keys, column)
        if some.recurs(column) and not some.fix(keys, column):
            return column
    return None


def identifies(column: Profile) -> bool:
    """Whether the name and values are those of a code, though it may be a number."""
    if column.is_number and not column.whole:
        return False
    measure = column.named(names.DEMAND, names.MONEY, names.LEVEL, "total") and not column.named("id code")
    return bool(column.named(names.PRODUCT, names.PLACE, names.CODE) and not measure)


def _is_label(column: Profile, dated: bool) -> bool:
    # A pivot table heads its items `Row Labels`, and a shop's export its products `Line item`.
    if dated and column.named(names.PAPERWORK) and (column.named(names.DOCUMENT) or not column.named(names.PRODUCT)):
        return False
    return identifies(column) or not (column.is_number or column.is_date or column.is_flag)


def _by_values(rows: Rows, labels: Sequence[Profile], columns: Sequence[Profile]) -> list[Profile]:
    """The keys where no name says product, or none if the values leave a doubt."""
    dated, total = rows.required, rows.count()
    if not labels:
        # Codes that are plain numbers come back on every date, once each.
        most = 2 * total / rows.count(*dated) if dated else total
        codes = [c for c in columns if c.whole and rows.count(c) <= most and rows.count(c, *dated) == total]
        return codes if len(codes) == 1 else []
    finest: list[Profile] = []
    for column in sorted(labels, key=lambda c: (rows.count(c), _merit(c)), reverse=True):
        if not any(rows.fix([finer], column) for finer in finest):
            finest.append(column)
    places = [column for column in finest if column.named(names.PLACE)]
    others = [column for column in finest if column not in places]
    enough = [column for column in others if rows.count(column, *places, *dated) == total]
    if len(enough) == 1 or not others:
        return enough + places
    if not enough and rows.count(*finest, *dated) == total and rows.count(*finest) <= total / 2:
        return finest
    goods = [column for column in others if not column.named(names.ADDRESS)]
    return goods if len(goods) == 1 else []


def _with_places(rows: Rows, keys: list[Profile], labels: Sequence[Profile]) -> list[Profile]:
    dated = rows.required
    rows = rows.having(*keys)
    total = rows.count()
    for column in sorted(labels, key=lambda c: (-c.named(names.PLACE), not c.named(names.CODE))):
        before, after = (rows.count(*keys, *dated, *more) for more in ([], [column]))
        # Order lines repeat an item and date too, so a column that is not a place must explain every repeat:
        # which any column can by chance where repeats are few, as can one whose series have few dates each.
        explains = after == total and (
            not dated
            or (
                before < 0.8 * total and rows.count(*keys, column) * max(_LEAST_DENSITY * rows.count(*dated), 2) < total
            )
        )
        if after > before and (column.named(names.PLACE) or explains):
            keys = [*keys, column]
    return keys


def _merit(column: Profile) -> tuple[int, ...]:
    # A spreadsheet rounds a code of over 15 digits.
    lasts = not (column.is_number and len(column.example or "") > 15)
    return (
        lasts,
        not column.named(names.LABEL),
        column.named(names.PRODUCT),
        bool(column.named(names.CODE)),
        column.different,
    )
