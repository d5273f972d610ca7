"""What the network is told about time: of each period, and of each pair of a future period and a past one."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from dateutil.easter import easter

from csrl_duck.frequency import Frequency

_DAYS_BEFORE_MONTH = np.cumsum([0, 31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30])
CHRISTMAS, NEW_YEAR = 359, 0
"""Days of a leap year, from 0."""
LEAST_PAST = 8
"""A shorter window is filled up with unknown periods."""


class Dates(NamedTuple):
    """Each day's place in the cycles of the calendar. All but `easter` count from 0."""

    number: np.ndarray
    weekday: np.ndarray
    of_month: np.ndarray
    to_month_end: np.ndarray
    of_year: np.ndarray
    """As in a leap year, so that a date always has the same number."""
    weekday_of_month: np.ndarray
    """One number for, say, the fourth Friday of November."""
    easter: np.ndarray
    """Days since that year's Easter Sunday."""

    @classmethod
    def of(cls, days: np.ndarray) -> Self:
        months = days.astype("datetime64[M]")
        (year, month), of_month = np.divmod(months.astype(int), 12), (days - months).astype(int)
        years, place = np.unique(year, return_inverse=True)
        sundays = np.array([easter(1970 + each) for each in years.tolist()], "datetime64[D]")
        weekday = (days.astype(int) + 3) % 7
        return cls(
            number=days.astype(int),
            weekday=weekday,
            of_month=of_month,
            to_month_end=(months + 1 - days).astype(int) - 1,
            of_year=_DAYS_BEFORE_MONTH[month] + of_month,
            weekday_of_month=35 * month + of_month // 7 * 7 + weekday,
            easter=(days - sundays[place]).astype(int),
        )


@dataclass(frozen=True)
class Window:
    """The periods that the network reads, and those that it is asked about."""

    frequency: Frequency
    last_days: np.ndarray
    """Of every period, past and future."""
    past: int
    steps: np.ndarray
    """How far ahead each period that is asked about lies, from 1."""

    @property
    def asked(self) -> np.ndarray:
        return self.past - 1 + self.steps

    @cached_property
    def dates(self) -> Dates:
        """Of each period's middle."""
        return Dates.of(self.last_days - self.frequency.days // 2)

    @property
    def grain(self) -> np.ndarray:
        """Whether periods are days, weeks or longer."""
        return np.arange(3) == (self.frequency.days > 1) + (self.frequency.days > 7)

    @cached_property
    def distance(self) -> np.ndarray:
        """Periods from the end of the history to the middle of each period."""
        return np.arange(len(self.last_days)) - self.past + 0.5

    @cached_property
    def periods(self) -> np.ndarray:
        """(periods, features)"""
        dates, away, half = self.dates, np.abs(self.distance), self.frequency.mean_days / 2
        turn = 2 * np.pi * dates.of_year / 366
        winter = ((CHRISTMAS, 0.3), (NEW_YEAR, 0.3), (CHRISTMAS - 5, 5), (CHRISTMAS + 4, 4))
        columns = [
            np.log(away) / 3,
            *(np.exp(-away / span) for span in (1, 3, 10, 30)),
            np.arcsinh(self.distance / self.frequency.year),
            np.sin(turn),
            np.cos(turn),
            self.frequency.daily * (dates.weekday >= 5),
            bell(dates.easter, 3 + half),
            *(bell(circular(dates.of_year - day, 366), width + half) for day, width in winter),
        ]
        return np.stack(columns, axis=-1, dtype=np.float32)

    @cached_property
    def likeness(self) -> np.ndarray:
        """(asked, past, ways): the ways in which a past period may be like a future one, each from 0 to 1."""
        future, gap = self._future, self._gap
        daily, length = self.frequency.daily, self.frequency.mean_days
        season, other_year = circular(gap.of_year, 366), self._is_other_year
        from_easter = other_year * bell(gap.easter, length / 2)
        ways = [
            daily * (gap.weekday == 0),
            daily * (gap.weekday_of_month == 0),
            daily * (gap.to_month_end == 0),
            (self.frequency.days <= 7) * bell(circular(gap.of_month, 30.4), length / 2),
            other_year * bell(circular(gap.number, 364), length / 2),
            *(other_year * bell(season, width * length**0.6) for width in (0.6, 2, 6, 20)),
            # This time in earlier years, against which those years' later periods are to be read.
            other_year * bell(circular(self._past.of_year[:, -1:] - self._past.of_year, 366), 15 * length**0.3),
            from_easter * (np.abs(future.easter - 1) <= 60),
            from_easter * bell(future.easter, 4 + length),
            daily * (gap.of_month == 0),
            daily * (gap.weekday == 0) * np.exp(self.distance[: self.past] / 40),
        ]
        return np.stack(ways, axis=-1, dtype=np.float32)

    @cached_property
    def pairs(self) -> np.ndarray:
        """(asked, past, features), from which the network works out where to look."""
        length, away = self.frequency.mean_days, np.abs(self.distance)
        columns = [
            np.log(np.maximum(self._gap.number / length, 0.5)) / 3,
            np.log(away[: self.past]) / 3,
            np.log(away[self.asked, None]) / 3,
            self._is_other_year,
            self._is_other_year * np.tanh(circular(self._gap.of_year, 366) / (10 * length**0.6)),
            *self.grain,
        ]
        return np.concatenate([np.stack(np.broadcast_arrays(*columns), -1, dtype=np.float32), self.likeness], axis=-1)

    @property
    def _past(self) -> Dates:
        return Dates(*(each[None, : self.past] for each in self.dates))

    @property
    def _future(self) -> Dates:
        return Dates(*(each[self.asked, None] for each in self.dates))

    @cached_property
    def _gap(self) -> Dates:
        return Dates(
            *((later - earlier).astype(np.float32) for later, earlier in zip(self._future, self._past, strict=True))
        )

    @property
    def _is_other_year(self) -> np.ndarray:
        return self._gap.number > 150


def circular(gap: np.ndarray, cycle: float) -> np.ndarray:
    """The shorter way round a cycle, with its sign."""
    return gap - cycle * np.floor(gap / cycle + 0.5)


def bell(distance: np.ndarray, width: np.ndarray | float) -> np.ndarray:
    """1 at no distance. It is cut off before it leaves subnormal floats, which are slow."""
    squared = (distance / width) ** 2
    return np.exp(-np.minimum(squared, 20)) * (squared < 20)
