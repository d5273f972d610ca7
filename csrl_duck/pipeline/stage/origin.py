"""Works out from the dates of the sales how long a period is, how it is dated, and which is the last to have ended."""

from dataclasses import replace
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pyarrow as pa

from csrl_duck.config import Config
from csrl_duck.config.forecast import Forecast
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError
from csrl_duck.frequency import DAY, FREQUENCIES, WEEK, Frequency
from csrl_duck.pipeline.findings import errors, look, note, record
from csrl_duck.sources.spacing import grain_of_rows, natural_frequency
from csrl_duck.timeline import WEEKDAYS, Grid, Timeline

_MAX_YEARS_AHEAD = 10
# Before this, even a day's worth of sales may be the first half of a busy day.
_EVENING = time(18)


def today(zone: str | None) -> date:
    """With no zone stated, a day that is over in UTC may still be running where the shop and this machine are."""
    return min(wall_clock(zone or "UTC"), wall_clock(zone)).date()


def wall_clock(zone: str | None) -> datetime:
    """The time in the zone, or else on this machine."""
    return datetime.now(ZoneInfo(zone) if zone else None).replace(tzinfo=None)


def find_timeline(work: Workspace, config: Config, own: Grid | None, as_of: date | None) -> Timeline:
    """Up to the origin. Needs `sales_dates`, and leaves `closed_weekdays`. `own` is what `forecast.calendar` lists."""
    now = today(config.sales.stated_zone)
    stray = f"sales: {config.sales.date!r} has dates far from all the others: {{}}. Correct or remove those rows."
    if problems := errors(work, "stray_dates", stray, today=now):
        raise InputError(*problems)
    dates = [day for (day,) in work.db.execute("select date from sales_dates order by date").fetchall()]
    if not dates:
        cure = f" up to {as_of}. Give a later --as-of." if as_of else ". Check `source`, `date` and `demand`."
        raise InputError(f"sales: no row has a date and a known demand{cure}")
    grain, periods = _own_grids(work, own, dates) if own else _grids(work, config.forecast, dates, now)
    work.create("stage/calendar/closed_weekdays", daily=grain.frequency.daily)
    # Today's rows matter only if they would close a period.
    running = grain.number(now)
    at_stake = (
        grain.last_day(running) == now
        and any(grain.number(day) == running for day in dates)
        and _last_period(work, grain, periods, running) > _last_period(work, grain, periods, running - 1)
    )
    whole = at_stake and (as_of == now or _looks_whole(work, grain, now, config.sales.stated_zone))
    last = _last_slot(work, grain, as_of, now, running if whole else running - 1)
    timeline = reaching(Timeline(grain, periods, _last_period(work, grain, periods, last), 0, as_of or date.max), 0)
    note(work, "later_sales", "warning", "Sales dated after today", "Not history.", after=now, until=date.max)
    return replace(timeline, left_out=_note_left_out(work, timeline, now, at_stake and last == running - 1))


def reaching(timeline: Timeline, horizon: int) -> Timeline:
    """The same calendar, to so many periods after the origin."""
    frequency, firsts = timeline.periods.frequency, timeline.periods.firsts
    if horizon > (most := _MAX_YEARS_AHEAD * 372 // frequency.days):
        raise InputError(f"forecast.horizon: {horizon} {frequency}s is past the limit of {most}. Shorten it.")
    if firsts and timeline.origin_number + horizon > len(firsts) - 2:
        raise InputError(
            f"forecast.calendar: it ends on {firsts[-1]}, and must cover {horizon} periods after the sales. "
            "Add the first day of each, and of the period that follows."
        )
    return replace(timeline, horizon=horizon)


def _looks_whole(work: Workspace, grain: Grid, now: date, zone: str | None) -> bool:
    """Whether the slot that ends today seems to have all of its sales, by their times or else by their amount."""
    has_times = grain.frequency.daily and work.has("sale_times")
    if has_times and (timed := work.rows("checks/today_until_closing", today=now)):
        [(until_closing,)] = timed
        return until_closing
    running = grain.number(now)
    backs = range(2 * grain.frequency.medium + 1)
    days = {
        "back": list(backs),
        "first_day": [grain.first_day(running - back) for back in backs],
        "last_day": [grain.last_day(running - back) for back in backs],
    }
    work.load("slot_days", pa.table(days))
    [(usual_amount,)] = work.rows("checks/today_so_far", stride=7 if grain.frequency.daily else 1)
    work.drop("slot_days")
    return usual_amount and wall_clock(zone) >= datetime.combine(now, _EVENING)


def _note_left_out(work: Workspace, timeline: Timeline, now: date, for_today: bool) -> str | None:
    """Records the sales up to today that are not history, and gives the same in a sentence."""
    found = look(work, "later_sales", after=timeline.last_day, until=now)
    if not found:
        return None
    [(rows, dates)] = found.values()
    frequency = timeline.periods.frequency
    if for_today:
        reason = f"today may not be complete. If it is, pass --as-of {now}"
    else:
        shorter = ". To use them, choose a shorter forecast.frequency" if timeline.summed else ""
        reason = f"the last {frequency} that is whole and has ended is {timeline.origin}{shorter}"
    record(work, "info", "Sales in an unfinished period", rows, dates, f"Not history: {reason}.")
    return f"The sales of {dates} are left out: {reason}."


def _grids(work: Workspace, settings: Forecast, dates: list[date], now: date) -> tuple[Grid, Grid]:
    """The periods in which the rows come, and those to forecast."""
    wanted = FREQUENCIES.get(settings.frequency or "")
    if len(dates) == 1 and not wanted:
        raise InputError(
            f"sales: every row is dated {dates[0]}, so the frequency cannot be inferred. Set forecast.frequency."
        )
    week_start = WEEKDAYS.index(settings.week_start) if settings.week_start else None
    grain = grain_of_rows(work, wanted, week_start)
    rows = grain.frequency
    frequency = wanted or natural_frequency(grain)
    if not settings.frequency:
        record(work, "info", "Frequency inferred", 1, frequency.name, "Set forecast.frequency to choose another.")
    if rows != frequency and rows.mean_days > 0.55 * frequency.days:
        grain = _finer_than_rows(work, rows, frequency, dates)
    if grain.frequency == WEEK and week_start is None and (weekday := (grain.start + grain.offset) % 7):
        action = f"Taken as the {'last' if grain.offset else 'first'} day of the week. Or set forecast.week_start."
        # It matters most when the last row is recent enough to be a week still running.
        recent = dates[-1] > now - timedelta(days=7)
        record(work, "warning" if recent else "info", "Day that dates a week", 1, WEEKDAYS[weekday].title(), action)
    if grain.frequency == frequency:
        return grain, grain
    # Longer periods begin where one of the rows' own does.
    aligned = bool(grain.frequency.months) == bool(frequency.months) and not grain.frequency.daily
    start = grain.start if aligned else 0 if frequency.months else week_start or 0
    _note_sums(work, grain, frequency, dates)
    return grain, Grid(frequency, start)


def _own_grids(work: Workspace, own: Grid, dates: list[date]) -> tuple[Grid, Grid]:
    if dates[0] < own.firsts[0]:
        raise InputError(
            f"forecast.calendar: it begins on {own.firsts[0]}, after the sales ({dates[0]}). Add the earlier periods."
        )
    if len({own.number(day) for day in dates}) == len(dates):
        ends = all(own.last_day(own.number(day)) == day for day in dates)
        return (dated := replace(own, offset=own.frequency.days * ends)), dated
    grain = grain_of_rows(work, None)
    _note_sums(work, grain, own.frequency, dates)
    return grain, own


def _note_sums(work: Workspace, grain: Grid, frequency: Frequency, dates: list[date]) -> None:
    action = f"Summed to {frequency}s, each dated by its first day."
    action += "" if grain.frequency.daily else f" A row counts in the {frequency} of its date."
    record(work, "info", f"Rows are {grain.frequency.adjective}", len(dates), f"from {dates[0]}", action)


def _finer_than_rows(work: Workspace, rows: Frequency, frequency: Frequency, dates: list[date]) -> Grid:
    """A market stall may sell on one day a week, but a longer period's total cannot be split."""
    cure = f"If each row is the total of a {rows}, leave out forecast.frequency."
    if rows != WEEK and len(dates) > 3:
        raise InputError(f"sales: the rows are {rows.adjective}, and cannot be split into {frequency}s. {cure}")
    action = f"Taken as the sales of single days. {cure}"
    record(work, "warning", f"Rows look {rows.adjective}", len(dates), f"from {dates[0]}", action)
    return Grid(DAY)


def _last_slot(work: Workspace, grain: Grid, as_of: date | None, now: date, ended: int) -> int:
    """The last slot of the sales that is history, which is at most `ended`."""
    until = grain.last_day(grain.number(now))
    if not as_of and (strays := work.rows("checks/stray_tail", until=until)):
        dates, action = sorted(day for day, _ in strays), "Not history until more sales arrive. Check their dates."
        record(work, "warning", "Stray rows after the end of the sales", len(dates), ", ".join(map(str, dates)), action)
        until = dates[0] - timedelta(days=1)
    [(latest,)] = work.db.execute("select max(date) from sales_dates where date <= ?", [until]).fetchall()
    if latest is None:
        return ended
    if not as_of:
        return min(grain.number(latest), ended)
    last = grain.number(as_of)
    # A row holds its whole period, so that must have ended, unless the user names it by its own date.
    last = min(last - (as_of not in (grain.last_day(last), grain.label(last))), ended)
    quiet = (grain.first_day(last) - latest).days
    if quiet > max(366, 20 * grain.frequency.days):
        raise InputError(f"--as-of {as_of}: the sales end long before, on {latest}. Give an earlier date, or none.")
    if quiet > max(7, 3 * grain.frequency.days):
        action = f"Forecast from {grain.label(last)} all the same."
        record(work, "warning", "Days between the last sale and --as-of", quiet, f"after {latest}", action)
    return last


def _last_period(work: Workspace, grain: Grid, periods: Grid, last: int) -> int:
    """The last period that the slots cover whole. A week that ends in closed days is covered without them."""
    if grain == periods:
        return last
    closed = {weekday for (weekday,) in work.db.execute("select weekday from closed_weekdays").fetchall()}
    while grain.label(last + 1).weekday() in closed:
        last += 1
    return periods.number(grain.label(last + 1)) - 1
