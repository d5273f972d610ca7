"""Guesses what the other columns are good for: a stock flag, attributes of the items, or covariates."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from csrl_duck.config.inputs import Rule
from csrl_duck.sources.guessing import names
from csrl_duck.sources.guessing.profile import Profile, Rows

_MAX_CATEGORIES = 20
_CODE_DIGITS = 5
# A table by item and date may repeat a few rows by mistake.
_ONE_ROW_EACH = 0.95
_MEASURES = (names.CAUSE, names.LEVEL, names.MONEY, names.DEMAND, "total")


@dataclass
class Extras:
    flags: list[Profile] = field(default_factory=list)
    attributes: list[Profile] = field(default_factory=list)
    covariates: list[Profile] = field(default_factory=list)


def sort_extras(rows: Rows, columns: Sequence[Profile], keys: Sequence[Profile]) -> Extras:
    dated, extras = bool(rows.required), Extras()
    dates, rows = rows.required, rows.having(*keys)
    has_times = any(re.search(r"\d:\d\d", (c.example or "").replace(" 00:00:00", "")) for c in dates)
    is_by_line = dated and (has_times or rows.count(*rows.required) < _ONE_ROW_EACH * rows.count())
    for column in columns:
        if dated and _is_stock_flag(column):
            extras.flags.append(column)
        elif not _is_informative(column) or (dated and _is_identifier(rows, dates, column)):
            continue
        elif keys and rows.fix(keys, column) and (dated or not column.is_number):
            extras.attributes.append(column)
        elif is_by_line and not (column.named(*_MEASURES) or (rows.fix(dates, column) and not has_times)):
            continue  # What else a line says, such as its table or who served it, is no cause of demand.
        elif dated and (column.is_number or column.different <= _MAX_CATEGORIES):
            extras.covariates.append(column)
    return extras


def guess_rule(column: Profile) -> Rule:
    """Amounts add up, levels such as price do not, and a flag or event holds if it does for any row."""
    if column.named(names.LEVEL) and column.is_number:
        return "mean"
    if column.is_flag or not column.is_number:
        return "max"
    return "sum" if column.whole or column.named(names.MONEY, names.DEMAND, "total") else "mean"


def guess_price(columns: Sequence[Profile]) -> str | None:
    """The selling price, if exactly one column has the name and the values of one."""
    prices = [c for c in columns if c.named(names.PRICE) and not c.named(names.OTHER_PRICE, names.CAUSE)]
    # Exports often write a price of 0 where nothing was sold.
    prices = [c for c in prices if c.is_number and not c.is_flag and (c.known >= 0).all()]
    return prices[0].name if len(prices) == 1 else None


def _is_stock_flag(column: Profile) -> bool:
    negated = "out" in column.name.casefold() or column.named(names.NEGATION)
    return column.is_flag and bool(column.named(names.IN_STOCK)) and not negated


def _is_identifier(rows: Rows, dates: Sequence[Profile], column: Profile) -> bool:
    """A whole number that is not named as a measure, and is long like a postcode or never recurs like a receipt's."""
    if not column.whole or column.named(*_MEASURES):
        return False
    digits = {len(f"{number:.0f}") for number in column.known}
    is_serial = column.different > _MAX_CATEGORIES and not rows.recurs(column) and not rows.fix(dates, column)
    return is_serial or (len(digits) == 1 and digits.pop() >= _CODE_DIGITS)


def _is_informative(column: Profile) -> bool:
    """Whether a column could help a forecast, unlike an order number, an address or a part of the date."""
    is_marker = column.filled < 1 and (column.is_flag or column.is_number or column.named(names.CAUSE))
    if column.different < (1 if is_marker else 2) or not column.filled or (column.is_date and not column.is_number):
        return False
    if column.named(names.CAUSE) or (column.named(names.GROUP, names.LEVEL) and not column.named(names.ADDRESS)):
        return column.is_number or not column.named(names.PAPERWORK)
    if column.named(names.CODE, names.LABEL, names.ADDRESS, "unnamed") or (
        column.named(names.CALENDAR) and not column.is_flag
    ):
        return False
    return column.is_number or not column.named(names.PAPERWORK)
