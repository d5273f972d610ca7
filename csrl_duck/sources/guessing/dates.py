"""Guesses which column, or columns, date a sale."""

from collections.abc import Sequence

from csrl_duck.sources.guessing import names
from csrl_duck.sources.guessing.profile import Profile, distinct
from csrl_duck.sources.guessing.questions import Interview, Settings, each_as, none_found
from csrl_duck.sources.spellings import months

_HIGHEST = {"year": 2099, "quarter": 4, "month": 12, "week": 53, "day": 31}


def guess_date(columns: Sequence[Profile], interview: Interview) -> Settings:
    parts = {part: found[0] for part in _HIGHEST if (found := [c for c in columns if _is_part(c, part)])}
    # Codes and amounts can pass for dates such as 202401, so a numeric column needs a name to match.
    dates = [
        c
        for c in columns
        if c.is_date and c not in parts.values() and (not c.is_number or c.named(names.CALENDAR, names.DATE))
    ]
    if not dates and "year" in parts:
        for finer in (("month", "day"), ("week",), ("month",), ("quarter",)):
            if all(part in parts for part in finer):
                return {"date_parts": {part: parts[part].name for part in ("year", *finer)}}
        return {"date": parts["year"].name}
    dates = dates or [c for c in columns if c.is_date and c.whole and not c.named(names.CODE, names.DEMAND)]
    if not dates:
        raise none_found("date", "dates", columns)
    fullest = max(column.filled for column in dates)
    merits = {
        c: (c.different > 1, c.filled > 0.95 * fullest, not c.named(names.OTHER_DATE), c.named(names.DATE))
        for c in dates
    }
    best = distinct([column for column in dates if merits[column] == max(merits.values())])
    if len(best) > 1:
        return interview.ask("Which column holds the date of the sale?", each_as("date", best))
    [column] = best
    # The first weeks of a year would pass for months.
    weeks = column.named(names.PARTS["week"]) and column.whole and 190000 < column.known.max() < 210000
    return {"date": column.name} | ({"date_format": "%G%V"} if weeks and (column.known % 100 <= 13).all() else {})


def _is_part(column: Profile, part: str) -> bool:
    if not column.named(names.PARTS[part]):
        return False
    if column.is_number:
        lowest = 1900 if part == "year" else 1
        return column.whole and bool(((column.known >= lowest) & (column.known <= _HIGHEST[part])).all())
    # Such as March, W05 or Q1.
    example = (column.example or "").lower().strip(".")
    return not column.is_date and (example in months() if part == "month" else example[-1:].isdigit())
