"""What is incomplete is unknown, not zero; and days on which the shop is shut."""

from datetime import date, timedelta

import holidays
import numpy as np
import pytest

from tests.dirty.feeds import changed, steady, without
from tests.pipeline.panels import run
from tests.staging.staged import day, row, staged

HALF = [f"i{i:02}" for i in range(6)]
STORES = {"sales": {"item": ["store", "sku"]}}


def unknown_at_end(result, label):
    demand = result.column(label)
    return len(demand) - 1 - max(n for n, units in enumerate(demand) if units is not None)


@pytest.mark.parametrize(
    ("rows", "days", "others"),
    [
        (changed(steady(), 0, range(106, 120)), 14, 14),
        (changed(steady(2), 0, range(117, 120)), 3, 3),
        (without(steady(), range(115, 120), HALF), 5, 0),
        (without(steady(), range(100, 120), HALF), 20, 0),
        (without(steady(), range(116, 120), ["i00"]), 4, 0),
        (changed(steady(), lambda units: units // 2, [119]), 1, 1),
    ],
    ids=["zeros", "two items", "half of the items", "half for long", "one item", "half a day"],
)
def test_an_incomplete_end_is_unknown_with_a_warning(rows, days, others):
    result = staged(rows)
    assert result.panel.origin == day(119)
    assert (unknown_at_end(result, "i00"), unknown_at_end(result, rows[-1]["sku"])) == (days, others)
    assert len(result.warnings) == 1


def test_the_default_forecast_after_an_incomplete_end_is_the_usual_one():
    rows = without(changed(steady(), 0, range(106, 120)), range(101, 106), HALF)
    totals = run({"sales": rows}, forecast={"horizon": 7}).by_item("totals", "expected")
    assert list(totals.values()) == pytest.approx([140] * 12, rel=0.12)


@pytest.mark.parametrize(
    "rows",
    [without(steady(), range(105, 120), ["i00"]), changed(steady(), 0, range(117, 120), ["i00"])],
    ids=["dropped long ago", "said to be zero"],
)
def test_one_item_that_stops_has_stopped(rows):
    result = staged(rows)
    assert (result.column("i00")[-1], result.warnings) == (0, [])


@pytest.mark.parametrize(("days", "last"), [(9, None), (28, None), (40, 0)])
def test_a_silent_store_is_unknown_until_that_is_too_long_for_an_outage(days, last):
    result = staged([*steady(6, store="north"), *steady(6, 120 - days, store="south")], **STORES)
    assert result.column("south / i00")[-1] == last
    assert result.warnings == (["Busy items whose rows stop early"] if last is None else [])


def test_the_user_can_say_that_a_store_closed():
    frames = {"verdicts": [{"store": "south", "day": day(111), "verdict": "real"}]}
    rows = [*steady(6, store="north"), *steady(6, 111, store="south")]
    result = staged(rows, frames=frames, verdicts={"source": "verdicts"}, **STORES)
    assert (result.column("south / i00")[-9:], result.warnings) == ([0] * 9, [])


@pytest.mark.parametrize("items", [1, 2, 12])
def test_a_stray_row_does_not_move_the_origin(items):
    clean = steady(items)
    result = staged([*clean, row("i00", 139, 1)])
    assert result.tables["series"] == staged(clean).tables["series"]
    assert result.found("Stray rows") == (1, str(day(139)))


def months(units):
    return [
        row(f"i{i:02}", date(2020 + n // 12, n % 12 + 1, 1), float(sold))
        for i, item in enumerate(units)
        for n, sold in enumerate(item)
    ]


@pytest.mark.parametrize("fraction", [0.3, 0.7, 1])
def test_a_last_week_or_month_that_holds_a_fraction_is_left_out(fraction):
    weeks = changed(steady(12, 60, 140, stride=7), lambda units: round(fraction * units), [7 * 59])
    # January always falls to a third of December, which is no sign of anything.
    season = np.resize([400] + [600] * 10 + [1200], 37) * np.r_[np.ones(36), fraction]
    for rows in (weeks, months(np.random.default_rng(0).poisson(season, (12, 37)))):
        result = staged(rows)
        assert (unknown_at_end(result, "i03"), len(result.warnings)) == (fraction < 1, fraction < 1)


@pytest.mark.parametrize(("as_of", "origin"), [(10, 4), (30, 4), (31, 5), (1, 5)])
def test_a_month_that_as_of_cuts_short_is_not_history(as_of, origin):
    assert staged(months([[5] * 20]), as_of=date(2021, 5, as_of)).panel.origin == date(2021, origin, 1)


def years(items, last, mean=40):
    rng, dates = np.random.default_rng(0), [last - timedelta(back) for back in range(1200)]
    return [row(f"i{i:02}", when, float(rng.poisson(mean))) for i in range(items) for when in dates]


@pytest.mark.parametrize("items", [1, 2, 12])
@pytest.mark.parametrize("zeros", [False, True])
@pytest.mark.parametrize(
    "shut",
    [
        [date(year, 1, 1) for year in range(2022, 2026)],
        [date(year, 12, 25) for year in range(2021, 2025)],
        [date(2021, 11, 25), date(2022, 11, 24), date(2023, 11, 23), date(2024, 11, 28)],
        [date(2022, 4, 15), date(2023, 4, 7), date(2024, 3, 29), date(2025, 4, 18)],
    ],
    ids=["new year", "christmas", "fourth thursday", "good friday"],
)
def test_a_day_that_is_shut_every_year_is_closed_in_the_forecast(items, zeros, shut):
    rows = years(items, shut[-1] - timedelta(2))
    result = staged(changed(rows, 0, shut) if zeros else without(rows, shut))
    assert (result.closed, result.warnings) == (shut, [])


def test_a_substitute_day_is_closed_like_every_bank_holiday_before_it():
    rows = without(years(3, date(2020, 12, 26)), holidays.country_holidays("GB", "ENG", range(2017, 2021)))
    assert date(2020, 12, 28) in staged(rows, forecast={"country": "GB-ENG", "horizon": 7}).closed


def test_a_planned_flag_that_always_meant_no_sales_closes_its_days():
    shut = [30, 75, 121]
    rows = [*changed(steady(3), 0, shut), *(row(f"i{i:02}", n, None) for i in range(3) for n in range(120, 123))]
    result = staged([r | {"open": float(r["day"] not in map(day, shut))} for r in rows], sales={"known": "open"})
    assert (result.closed, result.warnings) == ([day(n) for n in shut], [])
