"""Days, weeks, months and the like as numbered periods, dated in the user's own way."""

from bisect import bisect_right
from dataclasses import dataclass, replace
from datetime import date, timedelta

from csrl_duck.frequency import Frequency

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")


@dataclass(frozen=True)
class Grid:
    """Numbered periods. Period 0 begins `start` days after a Monday long ago, or so many months after a January."""

    frequency: Frequency
    start: int = 0
    offset: int = 0
    """A period is dated this many days after its first day."""
    month: int = 0
    """Or after the first day of this one of its months, counted from 0."""
    firsts: tuple[date, ...] = ()
    """If periods are the business's own, the first day of each. Beyond these they go on at their longest."""

    def number(self, day: date) -> int:
        """The period that holds a day."""
        if self.firsts:
            nearest = max(bisect_right(self.firsts, day) - 1, 0)
            return nearest + (day - self.firsts[nearest]).days // self.frequency.days
        if months := self.frequency.months:
            return (day.year * 12 + day.month - 1 - self.start) // months
        return (day.toordinal() - 1 - self.start) // self.frequency.days

    def first_day(self, number: int, month: int = 0) -> date:
        if self.firsts:
            nearest = min(max(number, 0), len(self.firsts) - 1)
            return self.firsts[nearest] + timedelta(days=(number - nearest) * self.frequency.days)
        if months := self.frequency.months:
            year, month = divmod(number * months + self.start + month, 12)
            return date(year, month + 1, 1)
        return date.fromordinal(number * self.frequency.days + 1 + self.start)

    def last_day(self, number: int) -> date:
        return self.first_day(number + 1) - timedelta(days=1)

    def label(self, number: int) -> date:
        return min(self.first_day(number, self.month) + timedelta(days=self.offset), self.last_day(number))

    def dated_by(self, day: date) -> int:
        """The last period whose date is not after a day."""
        number = self.number(day)
        return number if self.label(number) <= day else number - 1


@dataclass(frozen=True)
class Timeline:
    """The calendar of one origin.

    A slot is a period of the `grain` in which the rows come. Gaps are judged and filled slot by slot, and slots are
    then summed to the `periods` that are forecast, if those are longer. Slot 0 is the last slot of period 0.
    """

    grain: Grid
    periods: Grid
    origin_number: int
    horizon: int
    as_of: date
    """No sale after this day is used."""
    left_out: str | None = None
    """Which later sales are not history, and why, in a sentence for the user."""

    @property
    def summed(self) -> bool:
        return self.grain != self.periods

    @property
    def by_period(self) -> "Timeline":
        """The same calendar, with one slot to a period."""
        return replace(self, grain=self.periods)

    @property
    def origin(self) -> date:
        return self.periods.label(self.origin_number)

    @property
    def anchor(self) -> date:
        """The first day of slot 0."""
        return self.grain.first_day(self.zero)

    @property
    def last_day(self) -> date:
        """The last day of history."""
        return min(self.grain.last_day(self.zero), self.as_of)

    @property
    def last_slot(self) -> int:
        return self.closing_slot(self.horizon)

    def slot(self, day: date) -> int:
        return self.grain.number(day) - self.zero

    def slot_date(self, slot: int) -> date:
        return self.grain.label(self.zero + slot)

    def t(self, slot: int) -> int:
        return self.periods.number(self.slot_date(slot)) - self.origin_number

    def closing_slot(self, t: int) -> int:
        return self.grain.dated_by(self.periods.last_day(self.origin_number + t)) - self.zero

    def length(self, t: int) -> int:
        """In proportion to a period's days, where that differs by more than it does among months."""
        if self.summed and not self.grain.frequency.daily:
            return self.closing_slot(t) - self.closing_slot(t - 1)
        first, after = (self.periods.first_day(self.origin_number + t + step) for step in (0, 1))
        return (after - first).days if self.periods.firsts else 1

    @property
    def zero(self) -> int:
        return self.grain.dated_by(self.periods.last_day(self.origin_number))
