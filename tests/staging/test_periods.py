"""Frequencies, the user's way of dating periods, and which period is the origin."""

from datetime import UTC, date, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from csrl_duck.frequency import FREQUENCIES
from csrl_duck.pipeline.stage import origin
from csrl_duck.timeline import Grid
from tests.staging.staged import daily, day, refusal, row, staged


def dates(*texts):
    return [date.fromisoformat(f"2024-{text}") for text in texts]


@pytest.fixture
def clock(monkeypatch):
    return lambda now: monkeypatch.setattr(origin, "today", lambda zone: now)


@pytest.mark.parametrize(
    ("history", "frequency", "future"),
    [
        (dates("01-04", "01-11", "01-25"), "week", dates("02-01", "02-08", "02-15")),
        (dates("01-01", "01-08", "01-16", "01-22", "01-29"), "week", dates("02-05", "02-12", "02-19")),
        (dates("02-01", "03-01", "04-01"), "month", dates("05-01", "06-01", "07-01")),
        (dates("01-31", "02-29"), "month", dates("03-31", "04-30", "05-31")),
        (dates("01-31", "02-29", "03-28", "04-30"), "month", dates("05-31", "06-30", "07-31")),
        (dates("01-15", "02-15", "04-15"), "month", dates("05-15", "06-15", "07-15")),
    ],
)
def test_the_frequency_is_inferred_and_future_dates_follow_the_users_convention(history, frequency, future):
    result = staged([row("a", when, 2) for when in history])
    assert (result.panel.frequency.name, result.future) == (frequency, future)
    assert sum(result.column("a")) == 2 * len(history)
    assert result.found("Frequency inferred") == (1, frequency)


def test_dates_that_fit_no_frequency_are_refused():
    assert "cannot be inferred" in refusal([row("a", 0, 1)])
    assert "3 weeks apart" in refusal([row("a", 21 * n, 1) for n in range(6)])
    assert "about 10 days apart" in refusal([row("a", 10 * n, 1) for n in range(9)])
    assert "2 months apart" in refusal([row("a", date(2024, month, 1), 1) for month in range(1, 12, 2)])
    assert "fortnightly, and cannot" in refusal([row("a", 14 * n, 1) for n in range(6)], forecast={"frequency": "week"})
    monthly = [row("a", date(2024, month, 1), 1) for month in range(1, 7)]
    assert "cannot be split into weeks" in refusal(monthly, forecast={"frequency": "week"})


def test_part_weeks_at_either_end_are_not_taken_for_bad_weeks():
    rows = [*daily("a", [1] * 21, start=3), row("a", 8, -9), *daily("b", [2] * 4 + [None] + [2] * 12, start=7)]
    result = staged([*rows, row("c", 22, 1)], forecast={"frequency": "week"})
    assert result.panel.origin == day(14)
    assert result.future == [day(21), day(28), day(35)]
    assert (result.column("a"), result.column("b")) == ([0, 7], [None, 14])
    assert result.items("state")["c"] == "new"
    assert result.found("unfinished period")[0] == 7


def test_a_week_that_ends_in_closed_days_is_whole_and_may_start_on_any_day():
    rows = [row("a", n, 1) for n in range(33) if n % 7 < 5]
    result = staged(rows, forecast={"frequency": "week", "week_start": "sunday"})
    assert result.column("a") == [5] * 5
    assert result.panel.origin == day(27)


def test_days_are_summed_to_calendar_months_and_one_unknown_day_is_borne():
    result = staged(daily("a", [1] * 40 + [None] + [1] * 60), forecast={"frequency": "month"})
    assert result.column("a") == [31, 28, 31]
    assert result.future == dates("04-01", "05-01", "06-01")
    assert result.found("a tenth or less") == (1, "a")
    assert [r["last_day"] for r in result.tables["calendar"]][:3] == dates("01-31", "02-29", "03-31")


def test_weeks_are_summed_to_months():
    result = staged([row("a", 7 * n, 1) for n in range(15)], forecast={"frequency": "month"})
    assert result.column("a") == [5, 4, 4]


def test_today_is_step_one_and_later_orders_are_not_history(clock):
    clock(day(10))
    result = staged([*daily("a", [5] * 9), row("a", 10, 1), row("a", 12, 7)])
    assert result.column("a") == [5] * 9 + [0]
    assert result.future[0] == day(10)
    assert result.found("unfinished period") == (1, str(day(10)))
    assert result.found("after today") == (1, str(day(12)))


@pytest.mark.parametrize(("first", "week_start", "last"), [(0, None, 14), (-1, None, 20), (-1, "sunday", 13)])
def test_a_week_that_is_still_running_is_not_history(clock, first, week_start, last):
    clock(day(23))
    rows = [row("a", first + 7 * n, 5) for n in range(4)]
    assert staged(rows, forecast={"week_start": week_start}).panel.origin == day(last)


def test_timestamps_count_in_the_zone_of_the_sales():
    rows = [row("a", datetime(2024, 1, n, hour, tzinfo=UTC), n) for n in (2, 3) for hour in (2, 15)]
    assert staged(rows, sales={"timezone": "America/New_York"}).column("a") == [2, 5, 3]


def test_as_of_is_the_origin_even_if_nothing_sold_that_day():
    rows = [row("a", n, 1) for n in (0, 1, 5, 9)]
    assert staged(rows, as_of=day(7)).column("a") == [1, 1, 0, 0, 0, 1, 0, 0]
    assert "Give a later --as-of" in refusal(rows, as_of=day(-1))
    assert "end long before" in refusal(rows, as_of=day(500))


def test_sales_that_cover_no_whole_period_are_refused():
    assert "no whole month" in refusal(daily("a", [1] * 10), forecast={"frequency": "month"})
    assert "no whole week" in refusal(daily("a", [1] * 8, start=3), forecast={"frequency": "week"})


@settings(derandomize=True, deadline=None)
@given(
    st.sampled_from(list(FREQUENCIES)),
    st.integers(0, 6),
    st.integers(0, 30),
    st.dates(date(1990, 1, 1), date(2090, 1, 1)),
)
def test_periods_tile_the_calendar(unit, week_start, offset, when):
    grid = Grid(FREQUENCIES[unit], week_start, offset)
    number = grid.number(when)
    assert grid.first_day(number) <= when <= grid.last_day(number)
    assert grid.number(grid.label(number)) == number
    assert grid.number(grid.last_day(number) + timedelta(days=1)) == number + 1
    assert grid.label(grid.dated_by(when)) <= when < grid.label(grid.dated_by(when) + 1)
    assert unit != "week" or grid.first_day(number).weekday() == week_start
