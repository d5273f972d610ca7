"""Reads the guessed sales as a run would, for the user to check and for the horizon."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from csrl_duck.config.data import Sales
from csrl_duck.errors import InputError
from csrl_duck.frequency import FREQUENCIES, Frequency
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

    def horizon(self, known: Sequence[str]) -> int:
        """The usual one for the frequency, or as far as the `known` columns reach."""
        days = self.frequency.mean_days
        reach = [round((end - self.last).days / days) for name, end in self.planned_until.items() if name in known]
        return max(1, min([_HORIZONS.get(self.frequency.name, _OTHER_HORIZON), *reach]))


def read_history(reader: Reader, sales: Sales, covariates: Sequence[str]) -> History:
    work = reader.work
    keys = [Column(name, f"key_{index}", "key") for index, name in enumerate(sales.item)]
    # As text, a covariate cannot be at fault.
    others = [Column(name, f"covariate_{index}", "text") for index, name in enumerate(covariates)]
    work.drop("source_checks")
    columns = [*keys, Column(sales.date, "date", "date"), Column(sales.demand, "demand", "number"), *others]
    reader.read(sales, columns, "raw_sales", "sales")
    aliases = {"keys": [key.alias for key in keys], "covariates": [other.alias for other in others]}
    [(first, last, units, items, examples, repeats, ends)] = work.rows("sources/sales_span", **aliases)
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
    return History(first, last, units, items, examples, repeats, frequency, planned, notes)
