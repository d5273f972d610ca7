"""The dates of holidays, and of the moving feasts that matter even where no country is named."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from functools import cache
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pyarrow as pa
from dateutil.easter import easter

from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError, suggest

if TYPE_CHECKING:
    from holidays import HolidayBase

# The package's categories of days on which most people work. Any other is somebody's day off.
_WORKED = {"armed_forces", "government", "half_day", "unofficial", "workday"}
# These last for weeks, and are left to the season.
_SCHOOL = "school"
# Where no subdivision is named, a holiday is customary if half of them keep it, and an observance if a quarter do.
_CUSTOMARY_SHARE, _OBSERVANCE_SHARE = 1 / 2, 1 / 4
# A rule such as "the second Monday" moves a holiday by less than a week, and a day in lieu is no further from its own.
_WEEK = 7
# Holidays that are further apart than the longest month never share a period.
_MONTH = 31
# As many as sql/features/seasons/calendar_terms.sql has: enough for a solar, a lunisolar and a lunar calendar.
_TERMS = 3


class Holiday(NamedTuple):
    date: date
    name: str
    in_lieu: str | None
    """For an extra day off beside the holiday: `observed` for a weekend, or `substituted` for a day that is worked."""


def country_codes(work: Workspace, default: str | None) -> list[str | None]:
    """Each country of the items, checked. Leaves `countries`, which numbers them."""
    rows = work.db.execute("select distinct nullif(trim(country), '') from raw_item_facts order by all").fetchall()
    written = [code for (code,) in rows] or [None]
    work.load("countries", pa.table({"country": range(len(written)), "code": pa.array(written, pa.string())}))
    for setting, code in [("forecast.country", default), *(("items.country", code) for code in written)]:
        if code is not None:
            _place(code, setting)
    return [code or default for code in written]


def load_holidays(work: Workspace, codes: Sequence[str | None], years: range) -> None:
    """Leaves `public_holidays`, the days off, and `observances`, such as Mother's Day. A date may have several rows."""
    days_off, observances = [], []
    for country, code in enumerate(codes):
        if code:
            statutory, customary, observed = holidays_of(code, years)
            terms = _terms(statutory | customary)
            days_off += [(country, *day, day in statutory, terms.get(day.name)) for day in statutory | customary]
            observances += [(country, day.date, day.name) for day in observed if not day.in_lieu]
    shared = {"country": pa.int64(), "date": pa.date32(), "name": pa.string()}
    own = {"in_lieu": pa.string(), "is_statutory": pa.bool_(), "term": pa.int32()}
    work.load("public_holidays", _table(days_off, shared | own))
    work.load("observances", _table(observances, shared))


def _table(rows: Iterable[tuple[object, ...]], types: dict[str, pa.DataType]) -> pa.Table:
    return pa.Table.from_pylist([dict(zip(types, row, strict=True)) for row in sorted(rows, key=str)], pa.schema(types))


def feasts(years: range, lunar: bool) -> pa.Table:
    found = {easter(year): "Easter" for year in years}
    if lunar:
        chinese = sorted(_calendar("CN", None, years).items(), reverse=True)
        new_years = {day.year: day for day, name in chinese if "Spring Festival" in name}
        found |= dict.fromkeys(new_years.values(), "Lunar New Year")
    return pa.table({"date": list(found), "name": list(found.values())})


@cache
def holidays_of(written: str, years: range) -> tuple[set[Holiday], set[Holiday], set[Holiday]]:
    """A place's statutory holidays, its customary days off, and its observances."""
    code, subdivision = _place(written)
    public = _calendar(code, subdivision, years)
    statutory = _listed(public)
    customary: set[Holiday] = set()
    observed: set[Holiday] = set()
    for category in set(public.supported_categories) - public.categories - {_SCHOOL}:
        (observed if category in _WORKED else customary).update(_listed(_calendar(code, subdivision, years, category)))
    parts = () if subdivision else public.subdivisions
    for day, keepers in Counter(day for part in parts for day in _listed(_calendar(code, part, years))).items():
        if keepers >= _OBSERVANCE_SHARE * len(parts):
            (customary if keepers >= _CUSTOMARY_SHARE * len(parts) else observed).add(day)
    statutory, customary, observed = map(_by_latest_name, (statutory, customary, observed))
    customary = _beyond(customary, statutory)
    return statutory, customary, _beyond(observed, statutory | customary)


def _place(written: str, setting: str = "") -> tuple[str, str | None]:
    from holidays.registry import EntityLoader  # Slow to load.

    code, _, subdivision = written.strip().partition("-")
    if (code := code.upper()) not in EntityLoader.get_country_codes():
        raise InputError(f"{setting}: {written!r} is not a country code. Write one such as 'US' or 'DE-BY'.")
    parts = {part.upper(): part for part in _calendar(code, None, range(0)).subdivisions}
    if subdivision and subdivision.upper() not in parts:
        cure = suggest(subdivision, parts.values()) if parts else f"Write just {code!r}."
        raise InputError(f"{setting}: {code} has no subdivision {subdivision!r}. {cure}")
    return code, parts.get(subdivision.upper())


def _calendar(code: str, subdivision: str | None, years: range, category: str | None = None) -> "HolidayBase":
    from holidays import country_holidays

    # A fixed language keeps the names, and so the results, the same on every machine.
    return country_holidays(code, subdivision, years, language="en_US", categories=category)


def _listed(calendar: "HolidayBase") -> set[Holiday]:
    """Each holiday by itself, and without the labels that the package adds in some years, such as "%s (estimated)"."""
    labels = {
        key: re.compile(re.escape(calendar.tr(label)).replace("%s", "(.+)"))
        for key in dir(calendar)
        if "_label" in key and isinstance(label := getattr(calendar, key), str) and "%s" in label and label != "%s"
    }
    found = set()
    for day in calendar:
        for name in calendar.get_list(day):
            in_lieu = None
            # Labels nest, as in "Day after the %s (estimated)", so the longest comes off first.
            for key, label in sorted(labels.items(), key=lambda pair: -len(pair[1].pattern)):
                if match := label.fullmatch(name):
                    name = match[1]
                    in_lieu = next((kind for kind in ("observed", "substituted") if key.startswith(kind)), in_lieu)
            found.add(Holiday(day, name, in_lieu))
    proper = {day for day in found if not day.in_lieu}
    return proper | {_attached(day, proper) for day in found - proper}


def _attached(day: Holiday, proper: set[Holiday]) -> Holiday:
    """A day in lieu, under the name of its holiday."""
    near = sorted((gap, each.name) for each in proper if (gap := abs((each.date - day.date).days)) <= _WEEK)
    if day.in_lieu == "substituted":  # The package names it after the date that is worked instead.
        return day._replace(name=near[0][1] if near else "Day off")
    # Some countries move the holiday itself, and keep nothing on its own date.
    return day if any(name == day.name for _, name in near) else day._replace(in_lieu=None)


def _by_latest_name(days: set[Holiday]) -> set[Holiday]:
    """A holiday that ends as another begins at that time of year was renamed, as the Queen's Birthday was."""
    yearly = {name: dates for name, dates in _dates_by_name(days).items() if dates[0].year < dates[-1].year}
    renamed = {
        old: new
        for old, new in product(sorted(yearly), repeat=2)
        if yearly[new][0].year == yearly[old][-1].year + 1
        and all(abs(day.timetuple().tm_yday - yearly[new][0].timetuple().tm_yday) < _WEEK for day in yearly[old])
    }
    return _by_latest_name({day._replace(name=renamed.get(day.name, day.name)) for day in days}) if renamed else days


def _beyond(days: set[Holiday], known: set[Holiday]) -> set[Holiday]:
    """Without those that are known already, even by another name."""
    dates = {day.date for day in known}
    names = {day.name for day in days if day.date not in dates}
    return {day for day in days - known if day.name in names}


def _terms(days: set[Holiday]) -> dict[str, int]:
    """A period has one cell in a term, so holidays that meet or pass each other need different terms."""
    dates = {name: np.array([day.toordinal() for day in own]) for name, own in _dates_by_name(days).items()}

    def clash(one: str, other: str) -> int:
        """To share a date is worse than to pass any number of others."""
        gaps = np.subtract.outer(dates[one], dates[other])
        near = gaps[abs(gaps) <= _MONTH]
        return len(dates) if 0 in near else int(near.size > 0 and np.ptp(near) > _WEEK)

    terms: dict[str, int] = {}
    # Those that keep to their dates come first, and so share a term.
    for name in sorted(dates, key=lambda name: (len({f"{date.fromordinal(n):%m%d}" for n in dates[name]}), name)):
        clashes = [sum(clash(name, other) for other in terms if terms[other] == term) for term in range(_TERMS)]
        terms[name] = clashes.index(min(clashes))
    return terms


def _dates_by_name(days: Iterable[Holiday]) -> dict[str, list[date]]:
    dates = defaultdict(list)
    for day in sorted(day for day in days if not day.in_lieu):
        dates[day.name].append(day.date)
    return dates
