"""Today's sales are history if they look complete. If not, the run says so, and `--as-of` keeps them."""

from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import numpy as np
import pyarrow.parquet as pq
import pytest
from typer.testing import CliRunner

from csrl_duck.cli import app
from csrl_duck.pipeline.stage import origin
from tests.dirty.feeds import changed, steady
from tests.staging.staged import day, row, staged, table

# The last day of a week and of a month.
TODAY, YESTERDAY = day(90), day(89)
assert (TODAY, TODAY.isoweekday()) == (date(2024, 3, 31), 7)
WHOLE = steady(12, 91)
CONFIG = """
sales = { source = "sales.parquet", item = "sku", date = "day", demand = "units" }
costs = { over = 1, under = 4 }
forecast = { horizon = 7 }
model = { method = "recent_quantile" }
"""


@pytest.fixture
def clock(monkeypatch):
    def set_to(hour, today=TODAY):
        monkeypatch.setattr(origin, "today", lambda zone: today)
        monkeypatch.setattr(origin, "wall_clock", lambda zone: datetime.combine(today, time(hour)))

    return set_to


def so_far(share):
    rng = np.random.default_rng(1)
    return changed(WHOLE, lambda _: float(rng.poisson(20 * share)), [TODAY])


def test_the_clock_is_that_of_the_stated_zone():
    ahead = origin.wall_clock("Asia/Tokyo") - origin.wall_clock("UTC")
    assert round(ahead / timedelta(hours=1)) == 9


@pytest.mark.parametrize(
    ("share", "hour", "last"),
    [(1, 21, TODAY), (1, 10, YESTERDAY), (0.3, 10, YESTERDAY), (0.6, 21, YESTERDAY), (2, 21, YESTERDAY)],
    ids=["after closing", "a busy morning", "a morning", "an early export, run late", "part of a peak"],
)
def test_a_dated_today_is_used_only_in_the_evening_and_at_its_usual_size(clock, share, hour, last):
    clock(hour)
    result = staged(so_far(share))
    assert (result.panel.origin, result.warnings) == (last, [])
    assert bool(result.panel.timeline.left_out) == (last != TODAY)


@pytest.mark.parametrize(
    ("frequency", "used", "unused"), [("week", day(84), day(77)), ("month", date(2024, 3, 1), date(2024, 2, 1))]
)
def test_a_whole_today_completes_its_week_or_month(clock, frequency, used, unused):
    clock(21)
    result = staged(WHOLE, forecast={"frequency": frequency})
    assert result.panel.origin == used
    assert result.column("i00")[-1] == sum(r["units"] for r in WHOLE if r["sku"] == "i00" and r["day"] >= used)
    partial = staged(so_far(0.3), forecast={"frequency": frequency}).panel
    assert partial.origin == unused and f"--as-of {TODAY}" in partial.timeline.left_out


def test_the_last_open_day_completes_a_week(clock):
    clock(21, YESTERDAY)
    rows = [r for r in WHOLE if r["day"].isoweekday() < 7]
    assert staged(rows, forecast={"frequency": "week"}).panel.origin == day(84)


@pytest.mark.parametrize(("today", "hour", "last"), [(90, 21, 84), (90, 10, 77), (89, 21, 77)])
def test_a_weekly_row_is_whole_on_the_evening_of_its_last_day(clock, today, hour, last):
    clock(hour, day(today))
    assert staged(steady(12, 13, 140, stride=7)).panel.origin == day(last)


def till(exported_at, busy=1):
    """A bakery that is open from 7 to 15, with a row for each sale."""
    rng = np.random.default_rng(0)
    moments = [
        datetime.combine(day(number), time(7)) + timedelta(hours=hours)
        for number in range(55, 91)
        for hours in rng.uniform(0, 8, rng.poisson(80 * (busy if number == 90 else 1)))
    ]
    return [moment for moment in moments if moment <= datetime.combine(TODAY, time(exported_at))]


SYDNEY = "Australia/Sydney"
STAMPS = {
    "typed": (lambda moment: moment, {}),
    "text": (lambda moment: f"{moment:%Y-%m-%d %H:%M:%S}", {}),
    "twelve hours": (lambda moment: f"{moment:%m/%d/%Y %I:%M %p}", {}),
    "instants": (lambda moment: moment.replace(tzinfo=ZoneInfo(SYDNEY)).astimezone(UTC), {"timezone": SYDNEY}),
    "text in UTC": (
        lambda moment: f"{moment.replace(tzinfo=ZoneInfo(SYDNEY)).astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}",
        {"timezone": SYDNEY},
    ),
}


@pytest.mark.parametrize("name", STAMPS)
def test_timestamps_show_whether_today_reached_closing_time(clock, name):
    stamp, zone = STAMPS[name]
    clock(15)
    assert staged([row("a", stamp(moment), 1) for moment in till(15, busy=0.7)], sales=zone).panel.origin == TODAY
    # A morning that sold as much as a whole day, in a run that evening.
    clock(21)
    assert staged([row("a", stamp(moment), 1) for moment in till(11, busy=2)], sales=zone).panel.origin == YESTERDAY


def test_the_times_in_a_text_file_count_too(clock, tmp_path):
    clock(15)
    (tmp_path / "till.csv").write_text("sku,day,units\n" + "".join(f"a,{moment},1\n" for moment in till(15)))
    assert staged(WHOLE, sales={"source": str(tmp_path / "till.csv")}).panel.origin == TODAY


def test_one_late_row_does_not_complete_a_morning(clock):
    clock(21)
    moments = [*till(11), datetime.combine(TODAY, time(15))]
    assert staged([row("a", moment, 1) for moment in moments]).panel.origin == YESTERDAY


def test_rows_stamped_at_midnight_count_as_dates(clock):
    clock(10)
    assert staged([r | {"day": datetime.combine(r["day"], time())} for r in WHOLE]).panel.origin == YESTERDAY


def test_as_of_today_keeps_its_sales_but_does_not_invent_them(clock):
    clock(10)
    assert staged(WHOLE, as_of=TODAY).column("i00") == [r["units"] for r in WHOLE if r["sku"] == "i00"]
    assert staged(steady(12, 90), as_of=TODAY).panel.origin == YESTERDAY


def test_a_run_says_what_it_left_out_and_the_cure_works(clock, tmp_path):
    clock(14)
    (tmp_path / "csrl.toml").write_text(CONFIG)
    pq.write_table(table(WHOLE), tmp_path / "sales.parquet")

    def csrl(command, *options):
        return CliRunner().invoke(app, [command, str(tmp_path / "csrl.toml"), *options])

    said = f"The sales of {TODAY} are left out: today may not be complete. If it is, pass --as-of {TODAY}."
    assert said in csrl("run", "--strict").stdout
    assert csrl("check").output.count("forecast.frequency") == 1
    kept = csrl("run", "--as-of", str(TODAY)).stdout
    assert f"after {TODAY}" in kept and "left out" not in kept
    assert said in str(csrl("run").exception)


def test_a_day_that_is_over_in_utc_is_still_today_on_a_machine_further_west(monkeypatch):
    clocks = {"UTC": datetime.combine(TODAY, time(1)), None: datetime.combine(YESTERDAY, time(17))}
    monkeypatch.setattr(origin, "wall_clock", clocks.get)
    assert (origin.today(None), origin.today("UTC")) == (YESTERDAY, TODAY)
