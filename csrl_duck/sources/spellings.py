"""The words that people write in place of values. All are lower case."""

import re
from collections import Counter
from functools import cache
from typing import Any

from babel.dates import get_day_names, get_month_names

# What tools write for NULL. Unlike the longer list, none is a likely name for a category.
NULLS = ("null", "n/a", "#n/a", "nan", "<na>", "\\n", "(blank)")
MISSING = (
    *NULLS,
    "na",
    "n.a.",
    "n.a",
    "nat",
    "none",
    "missing",
    "unknown",
    "k.a.",
    "#nv",
    "?",
    ".",
    "-",
    "--",
    "–",
    "—",
)

YES = ("true", "t", "yes", "y", "on", "in stock", "wahr", "ja", "j", "vrai", "oui", "si", "sí", "sì", "sim", "是")
NO = ("false", "f", "no", "n", "off", "out of stock", "falsch", "nein", "nee", "faux", "non", "não", "否")

CURRENCIES = (
    r"(?:us|ca?|au?|nz|hk|r|s)?\p{Sc}|usd|eur|gbp|chf|jpy|cny|rmb|inr|cad|aud|nzd|sek|nok|dkk|pln|czk|huf|brl|mxn|zar"
    r"|kr\.?|zł|kč|元|円"
)

TOTALS = (
    "totals?|totale|totaal|sub-? ?totals?|sum|summe|gesamt|gesamtsumme|gesamtergebnis|zwischensumme|suma|somme"
    "|合计|总计|小计|合計|総計|итого|всего|razem|celkem|합계|ergebnis|eindtotaal"
)
WHOLE_TOTAL = f"(?i)(grand |overall )?({TOTALS})( general| général| geral)?:?"

# Hours ahead of UTC. Abbreviations that stand for several zones, such as IST, are left out, but for the American ones.
ZONES = {
    **{"z": 0, "utc": 0, "gmt": 0, "bst": 1, "cet": 1, "cest": 2, "mez": 1, "mesz": 2, "eet": 2, "eest": 3, "jst": 9},
    **{"est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7, "aest": 10, "aedt": 11},
}

# Where two languages disagree, the earlier holds.
_LANGUAGES = ("en", "de", "de_AT", "fr", "es", "it", "pt", "nl", "sv", "da", "pl", "tr", "ru")
_NAME_FORMS: Any = (("wide", "format"), ("wide", "stand-alone"), ("abbreviated", "format"))
_UNACCENTED = str.maketrans("éûç", "euc")


@cache
def months() -> dict[str, int]:
    """Each month's number, by its names and by every start of one that has three letters or more."""
    found: dict[str, int] = {}
    for language in _LANGUAGES:
        starts = {
            (spelling[:length], month)
            for width, context in _NAME_FORMS
            for month, name in get_month_names(width, context, language).items()
            for spelling in (name.lower().strip("."), name.lower().strip(".").translate(_UNACCENTED))
            for length in range(3, len(spelling) + 1)
        }
        shared = Counter(start for start, _ in starts)
        found = {start: month for start, month in starts if shared[start] == 1} | found
    return found | {"mrz": 3}


@cache
def weekdays() -> str:
    """A pattern for their names, but for those that could be a month's, as `mar` could."""
    names = {
        name.lower().strip(".")
        for language in (*_LANGUAGES, "zh", "ja", "ko")
        for width, context in _NAME_FORMS
        for name in get_day_names(width, context, language).values()
    }
    return "|".join(sorted(names - months().keys() | {"tues", "thur", "thurs"}, key=lambda name: (-len(name), name)))


def is_total(name: str) -> bool:
    return bool(re.fullmatch(WHOLE_TOTAL, name.strip()))
