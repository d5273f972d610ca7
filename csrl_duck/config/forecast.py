"""The section that says what to forecast: the periods, how many of them, and their parts and groups."""

import re
from contextlib import suppress
from datetime import time
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from csrl_duck.config.section import Names, Section
from csrl_duck.frequency import FrequencyName

MAX_HORIZON = 1000
MAX_PARTS = 96


class Forecast(Section):
    frequency: FrequencyName | None = None
    """The length of a period; inferred from the dates if left out. Finer rows are summed."""
    horizon: int = Field(ge=1, le=MAX_HORIZON)
    """How many periods to forecast."""
    parts: Literal["hour"] | tuple[time, ...] | None = None
    """Splits each day's forecast: `"hour"`, or the times at which its parts start, such as `["06:00", "13:00"]`."""
    calendar: str | None = None
    """In place of `frequency`: a file or table with the first day of each of the business's own periods."""
    groups: Annotated[
        tuple[Names, ...], BeforeValidator(lambda value: (value,) if isinstance(value, str) else value)
    ] = ()
    """The keys or attributes, alone or in lists, by which `group_forecasts` adds up: `["type", ["store", "type"]]`."""
    week_start: Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"] | None = None
    """The first day of a week. By default Monday; weekly rows start on their date, or end on it if Friday to Sunday."""
    country: str | None = None
    """Whose public holidays to use: a country code, with a subdivision if need be, such as `US` or `DE-BY`."""

    @property
    def part_starts(self) -> list[int]:
        """In minutes after midnight."""
        return (
            list(range(0, 24 * 60, 60)) if self.parts == "hour" else [60 * t.hour + t.minute for t in self.parts or ()]
        )

    @field_validator("frequency", mode="before")
    @classmethod
    def _no_finer_than_days(cls, frequency: Any) -> Any:
        if str(frequency).lower() in ("h", "hour", "hours", "hourly", "minute"):
            raise ValueError(
                'periods are days or longer. For each hour, leave this out and set forecast.parts = "hour".'
            )
        return frequency

    @field_validator("parts", mode="before")
    @classmethod
    def _times_in_order(cls, parts: Any) -> Any:
        if parts in (None, "hour", ["hour"]):
            return parts and "hour"
        with suppress(TypeError, ValueError):
            times = [time.fromisoformat(re.sub(r"^\d:", r"0\g<0>", str(each))) for each in parts if ":" in str(each)]
            plain = [time(each.hour, each.minute) for each in times]
            if 1 < len(times) == len(parts) <= MAX_PARTS and times == plain == sorted(set(plain)):
                return times
        raise ValueError(f'must be "hour", or from 2 to {MAX_PARTS} times of day in order, such as ["06:00", "13:00"].')

    @model_validator(mode="after")
    def _one_calendar(self) -> Self:
        if self.calendar and self.frequency:
            raise ValueError("give `frequency` or `calendar`, not both.")
        if self.parts and (self.calendar or self.frequency not in (None, "day")):
            raise ValueError("`parts` splits days, so it goes with no other `frequency`, and no `calendar`.")
        return self
