"""Builds the calendar, and finds the days on which the business is closed."""

import pyarrow as pa

from csrl_duck.config import Config
from csrl_duck.engine.steps import run
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError
from csrl_duck.pipeline.findings import note, record
from csrl_duck.pipeline.stage.holidays import feasts, load_holidays
from csrl_duck.pipeline.stage.inputs import Inputs
from csrl_duck.timeline import Timeline


def build_calendar(
    work: Workspace, config: Config, inputs: Inputs, timeline: Timeline, countries: list[str | None]
) -> None:
    """Leaves the tables `slots` and `calendar`."""
    slots = range(_first_slot(work, timeline), timeline.last_slot + 1)
    steps = [timeline.t(slot) for slot in slots]
    numbers = [timeline.origin_number + t for t in steps]
    last_days = [timeline.grain.last_day(timeline.grain.number(timeline.slot_date(slot))) for slot in slots]
    table = {
        "slot": pa.array(slots, pa.int32()),
        "t": pa.array(steps, pa.int32()),
        "date": [timeline.slot_date(slot) for slot in slots],
        "period_date": [timeline.periods.label(number) for number in numbers],
        "last_day": last_days,
        "length": [timeline.length(t) for t in steps],
    }
    work.load("slot_dates", pa.table(table))
    years = range(last_days[0].year - 1, last_days[-1].year + 2)
    load_holidays(work, countries, years)
    work.load("feasts", feasts(years, lunar=-slots.start > timeline.grain.frequency.year))
    known = [("raw_sales", field) for field in inputs.covariates if field.name in config.sales.known]
    known += [(side.table, field) for _, side in inputs.plans for field in side.fields[1:]]
    flags = [(table, field) for table, field in known if field.type != "VARCHAR"]
    run(work, "stage/feeds/item_feeds", "stage/feeds/feed_slots", "stage/feeds/silences")
    run(work, "stage/calendar/slot_names", "stage/calendar/slots", "stage/calendar/calendar", flags=flags)
    note(work, "closed_weekdays", "info", "Weekdays on which nothing sells", "Taken as closed, and forecast as 0.")
    action = "Taken as closed. A day that was closed every time before is forecast as 0."
    note(work, "closed_holidays", "info", "Other days on which nothing sells", action)


def _first_slot(work: Workspace, timeline: Timeline) -> int:
    """Where history begins. A first period that the sales cover only in part would look like a bad one."""
    [(first_date,)] = work.db.execute("select min(date) from sales_dates").fetchall()
    first = timeline.slot(first_date)
    shorter = ", or choose a shorter forecast.frequency" if timeline.summed else ""
    too_late = InputError(
        f"sales: they begin on {first_date}, and no whole {timeline.periods.frequency} of them has ended. "
        f"Add earlier sales{shorter}."
    )
    if first > 0:
        raise too_late
    t = timeline.t(first)
    period = range(timeline.closing_slot(t - 1) + 1, timeline.closing_slot(t) + 1)
    closed = {weekday for (weekday,) in work.db.execute("select weekday from closed_weekdays").fetchall()}
    uncovered = sum(timeline.slot_date(slot).weekday() not in closed for slot in range(period.start, first))
    if uncovered <= len(period) / 10:
        return period.start
    if t == 0:
        raise too_late
    record(work, "info", "Sales begin part-way through a period", 1, str(first_date), "That period is left out.")
    return period.stop
