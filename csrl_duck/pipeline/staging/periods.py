"""Days, weeks and months as numbered periods, dated in the user's own way."""

from dataclasses import dataclass
from datetime import date, timedelta

from csrl_duck.panel import Frequency

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")


@dataclass(frozen=True)
class Grid:
    """Periods of one length. Weeks begin on `week_start`, and a period is dated `offset` days after its first day."""

    unit: Frequency
    week_start: int = 0
    offset: int = 0

    def number(self, day: date) -> int:
        """The period that holds a day."""
        if self.unit == "month":
            return day.year * 12 + day.month - 1
        return (day.toordinal() - 1 - self.week_start) // 7 if self.unit == "week" else day.toordinal()

    def first_day(self, number: int) -> date:
        if self.unit == "month":
            return date(number // 12, number % 12 + 1, 1)
        return date.fromordinal(number * 7 + 1 + self.week_start if self.unit == "week" else number)

    def last_day(self, number: int) -> date:
        return self.first_day(number + 1) - timedelta(days=1)

    def label(self, number: int) -> date:
        return min(self.first_day(number) + timedelta(days=self.offset), self.last_day(number))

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

    @property
    def summed(self) -> bool:
        return self.grain.unit != self.periods.unit

    @property
    def origin(self) -> date:
        return self.periods.label(self.origin_number)

    @property
    def anchor(self) -> date:
        """The first day of slot 0."""
        return self.grain.first_day(self._zero)

    @property
    def last_day(self) -> date:
        """The last day of history."""
        return min(self.grain.last_day(self._zero), self.as_of)

    @property
    def last_slot(self) -> int:
        return self.closing_slot(self.horizon)

    def slot(self, day: date) -> int:
        return self.grain.number(day) - self._zero

    def slot_date(self, slot: int) -> date:
        return self.grain.label(self._zero + slot)

    def t(self, slot: int) -> int:
        return self.periods.number(self.slot_date(slot)) - self.origin_number

    def closing_slot(self, t: int) -> int:
        return self.grain.dated_by(self.periods.last_day(self.origin_number + t)) - self._zero

    @property
    def _zero(self) -> int:
        return self.grain.dated_by(self.periods.last_day(self.origin_number))
