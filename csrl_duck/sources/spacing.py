"""Works out from the dates of the sales in which periods the rows come. Rows that fit no calendar are refused."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from itertools import pairwise
from math import gcd
from statistics import StatisticsError, correlation, median

from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError
from csrl_duck.frequency import DAY, FORTNIGHT, FOUR_WEEKS, MONTH, QUARTER, WEEK, YEAR, Frequency, own_frequency
from csrl_duck.timeline import Grid

_FRIDAY, _LAST_DAY = 4, 999
# As far past the sales as any horizon reaches.
_YEARS_AHEAD = 13


def grain_of_rows(work: Workspace, wanted: Frequency | None, week_start: int | None = None) -> Grid:
    """Needs `sales_dates`. `wanted` is the frequency to forecast, which settles what a few dates leave open."""
    [(unit, weekday, month_offset)] = work.rows("stage/calendar/date_pattern")
    dates, units = zip(*work.db.execute("select date, units from sales_dates order by date").fetchall(), strict=True)
    if len(dates) == 1 and wanted:
        unit = "month" if wanted.months else "day" if wanted.daily else "week"
    if unit == "month":
        return _in_months(dates, month_offset, wanted)
    if unit == "week":
        return _in_weeks(dates, units, weekday, week_start, wanted)
    return _in_parts_of_months(dates) or _in_days(dates, wanted)


def natural_frequency(grain: Grid) -> Frequency:
    """The frequency at which such rows are forecast, unless the user names another."""
    return MONTH if grain.frequency.name == "part of a month" else grain.frequency


def own_grid(firsts: Sequence[date], offset: int = 0) -> Grid:
    return Grid(
        own_frequency([(later - day).days for day, later in pairwise(firsts)]), offset=offset, firsts=tuple(firsts)
    )


def _in_months(dates: Sequence[date], offset: int, wanted: Frequency | None) -> Grid:
    months = [day.year * 12 + day.month - 1 for day in dates]
    frequency = _stride(months, {1: MONTH, 3: QUARTER, 12: YEAR}, "months", wanted)
    length = frequency.months
    # A row that is dated at the end of a month, or in the last month of a calendar quarter or year, ends its period.
    month = length - 1 if offset >= 27 or months[-1] % length == length - 1 else 0
    return Grid(frequency, (months[-1] - month) % length, offset, month)


def _in_weeks(
    dates: Sequence[date], units: Sequence[float], weekday: int, week_start: int | None, wanted: Frequency | None
) -> Grid:
    first = (weekday + 1) % 7 if weekday >= _FRIDAY else weekday
    first = first if week_start is None else week_start
    week = Grid(WEEK, first, (weekday - first) % 7)
    weeks = sorted({week.number(day) for day in dates})
    if fiscal := _fiscal(dates, units, ends=weekday in (_FRIDAY, _FRIDAY + 1)):
        return fiscal
    frequency = _stride(weeks, {1: WEEK, 2: FORTNIGHT, 4: FOUR_WEEKS}, "weeks", wanted)
    earlier = frequency.days - 7 if week.offset == 6 else 0
    return Grid(frequency, (7 * weeks[-1] + first - earlier) % frequency.days, week.offset + earlier)


def _stride(numbers: Sequence[int], choices: dict[int, Frequency], unit: str, wanted: Frequency | None) -> Frequency:
    """The frequency by which the numbers of the weeks or months go up. A few of them may agree by chance."""
    step = gcd(*(later - number for number, later in pairwise(numbers)))
    for length, frequency in choices.items():
        if frequency == wanted and step % length == 0 and (step == length or len(numbers) <= 3):
            return frequency
    if len(numbers) <= 3 and step not in (3, 12):
        return choices[1]
    if step not in choices:
        raise _misfit(f"{step} {unit}")
    return choices[step]


def _fiscal(dates: Sequence[date], units: Sequence[float], ends: bool) -> Grid | None:
    """Quarters of 4, 4 and 5 weeks in any order, where now and then a year has a 53rd week."""
    weeks = [(later - day).days / 7 for day, later in pairwise(dates)]
    usual = [min(weeks[place::3], default=0) for place in range(3)]
    longer = [number for number, length in enumerate(weeks) if length != usual[number % 3]]
    if len(weeks) < 5 or sorted(usual) != [4, 4, 5] or any(weeks[n] != usual[n % 3] + 1 for n in longer):
        return None
    if len({number % 12 for number in longer}) > 1:
        return None
    try:
        # Long periods sell more, which shows whether a row is dated by its first day or by its last.
        lead = correlation(weeks, units[1:]) - correlation(weeks, units[:-1])
        ends = lead > 0 if abs(lead) > 0.5 else ends
    except StatisticsError:
        pass
    firsts = [day + timedelta(days=ends) for day in dates]
    year_end = longer[0] % 12 if longer else (10 if ends else 11)
    if ends:
        firsts.insert(0, firsts[0] - timedelta(weeks=usual[2]))
        usual, year_end = [usual[2], *usual[:2]], (year_end + 1) % 12

    def season(day: date) -> float:
        return ((day - firsts[0]).days + 182) % 365.2425

    # Years of 52 weeks begin ever earlier, and gain a week when that would pass a week before the latest beginning.
    beginnings = firsts[(year_end + 1) % 12 :: 12] or firsts[:1]
    for _ in range(12 * _YEARS_AHEAD):
        number = len(firsts) - 1
        after = firsts[-1] + timedelta(weeks=usual[number % 3])
        early = max((season(day) - season(after) + 182) % 365.2425 - 182 for day in beginnings)
        firsts.append(after + timedelta(weeks=number % 12 == year_end and early > 6.5))
    return own_grid(firsts, _LAST_DAY if ends else 0)


def _in_parts_of_months(dates: Sequence[date]) -> Grid | None:
    """Twice or three times a month, on the same days."""
    days = Counter(min(day.day, 28) for day in dates)
    if len(days) not in (2, 3) or min(days.values()) < 3 or min((b - a).days for a, b in pairwise(dates)) < 7:
        return None
    ends = 28 in days
    starts = sorted(day % 28 + 1 if ends else day for day in days)
    years = range(dates[0].year - 1, dates[-1].year + _YEARS_AHEAD)
    grid = own_grid(
        [date(year, month, day) for year in years for month in range(1, 13) for day in starts], _LAST_DAY * ends
    )
    return replace(grid, frequency=replace(grid.frequency, name="part of a month", adjective=f"{len(days)} to a month"))


def _in_days(dates: Sequence[date], wanted: Frequency | None) -> Grid:
    gaps = [(later - day).days for day, later in pairwise(dates)]
    usual = median(gaps or [1])
    regular = len(gaps) >= 5 and sum(abs(gap - usual) <= usual / 7 for gap in gaps) >= 0.9 * len(gaps)
    if regular and usual > 2 and wanted != DAY:
        raise _misfit(f"about {usual:g} days")
    return Grid(DAY)


def _misfit(gap: str) -> InputError:
    return InputError(
        f"sales: the dates are {gap} apart, which fits no calendar that csrl knows. "
        "List the first day of each period in a file, and name that in forecast.calendar."
    )
