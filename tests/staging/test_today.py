"""Today's sales are history if they look complete. If not, the run says so, and `--as-of` keeps them."""

from datetime import date, datetime, time, timedelta

import numpy as np
import pyarrow.parquet as pq
import pytest
from typer.testing import CliRunner

from csrl_duck.cli import app
from csrl_duck.pipeline.staging import origin
from tests.dirty.feeds import changed, steady
from tests.staging.staged import day, staged, table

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
