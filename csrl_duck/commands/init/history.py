"""Reads the guessed sales as a run would, for the user to check and for the horizon."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from csrl_duck.errors import InputError
from csrl_duck.frequency import FREQUENCIES, Frequency
from csrl_duck.pipeline.stage.inputs import read_sales
from csrl_duck.sources import Column, Reader
from csrl_duck.sources.spacing import grain_of_rows, natural_frequency

_HORIZONS = {"day": 14, "week": 8, "quarter": 4, "year": 2}
_OTHER_HORIZON = 6


@dataclass(frozen=True)
class History:
    first: date
    last: date
    units: float
    items: int
    examples: list[str]
    repeats: int
    """How many rows have the item and date of an earlier one."""
    frequency: Frequency
    planned_until: dict[str, date]
    """The covariates that have values after the last sale."""
    notes: list[str]
    has_times: bool

    def horizon(self, known: Sequence[str]) -> int:
        """The usual one for the frequency, or as far as the `known` columns reach."""
        days = self.frequency.mean_days
        reach = [round((end - self.last).days / days) for name, end in self.planned_until.items() if name in known]
        return max(1, min([_HORIZONS.get(self.frequency.name, _OTHER_HORIZON), *reach]))


def read_history(reader: Reader, covariates: Sequence[str]) -> History:
    work, sales = reader.work, reader.config.sales
    work.drop("source_checks")
    # As text, a covariate cannot be at fault.
    others = [Column(name, f"other_{index}", "text") for index, name in enumerate(covariates)]
    keys = read_sales(work, reader, reader.config, others).keys
    aliases = {"keys": [key.column for key in keys], "covariates": [other.alias for other in others]}
    [(has_times,)] = work.db.execute("select count(distinct minute) > 1 from sale_times").fetchall()
    [(first, last, units, items, examples, repeats, ends)] = work.rows("commands/init/sales_span", **aliases)
    if last is None:
        raise InputError(f"{sales.source or 'The query'} has no row with a number in {sales.demand!r}.")
    work.create("stage/calendar/sales_dates", as_of=date.max)
    frequency = FREQUENCIES.get(reader.config.forecast.frequency or "") or natural_frequency(grain_of_rows(work, None))
    planned = {name: end for name, end in zip(covariates, ends, strict=True) if end}
    found = (
        work.db.execute("select finding, count, action from source_checks").fetchall()
        if work.has("source_checks")
        else []
    )
    notes = [f"{finding.removeprefix('sales: ')} ({count:,}): {action}" for finding, count, action in found]
    return History(first, last, units, items, examples, repeats, frequency, planned, notes, has_times)
