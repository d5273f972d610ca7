"""Sales that lie just on one side of a rule for freaks, silences or closures. Most are modelled on real panels."""

from datetime import date, timedelta

import numpy as np
import pytest

from tests.dirty.feeds import changed, steady, without
from tests.staging.staged import busy, daily, day, row, staged

STORES = {"sales": {"item": ["store", "sku"]}}

PEAKS = {
    "a part that has sold a few times": (daily("a", [1, 0, 1, 0, 1, 0, 0, 20, 0, 0]), []),
    "a part that has sold twice": (steady(1, 30) + daily("a", [1] + [0] * 20 + [50]), []),
    "a handful of a slow item": (daily("a", [1] * 30 + [9]), []),
    "a handful of tonnes": (daily("a", [0.01] * 30 + [9]), [30]),
    "among the first few sales": (daily("a", [20, 22, 19, 2000, 21]), [3]),
    "of a lone item": (changed(steady(1), 150, [119]), [119]),
    "two days at fiftyfold": (changed(steady(1), 1300, [118, 119]), [118, 119]),
    "a whole week that has passed": (changed(steady(1), 250, range(100, 107)), []),
    "fiftyfold on the same date": (changed(steady(1, 500), 1300, [90, 456]), []),
    "fiftyfold a month from it": (changed(steady(1, 500), 1300, [90, 485]), [90, 485]),
    "a barcode three times": (changed(steady(1), 5012345678900, [20, 60, 100]), [20, 60, 100]),
}


@pytest.mark.parametrize("name", PEAKS)
def test_which_peaks_are_freaks(name):
    rows, freaks = PEAKS[name]
    assert [r["date"] for r in staged(rows).tables["anomalies"]] == [day(n) for n in freaks]


def test_a_promotion_may_lift_an_uneven_item_fortyfold():
    rows = daily("a", [10, 10, 10, 20] * 20, promo=0.0) + daily("a", [800], start=80, promo=1.0)
    assert not staged(rows, sales={"known": "promo"}, ahead=False).tables["anomalies"]


def test_a_freak_gives_way_to_the_usual_sale_of_its_weekday():
    rows = changed(daily("a", ([10] * 6 + [30]) * 9), 9000, [34])
    assert staged(rows).column("a")[34] == 30


def shop(days):
    return busy(days, items=4, store="north")


QUIET = {
    "a lone item's zeros": changed(steady(1), 0, [50, 51, 117, 118, 119]),
    "a lone item's bad day": changed(steady(1, mean=400), 100, [119]),
    "uneven sales": [row("a", n, 200 if n % 3 == 0 else 1) for n in range(60) if n != 50],
    "a gap in the second week": without(steady(3, 30), [9]),
    "an item that sells in short seasons": steady(2) + [row("a", n, 30) for n in (*range(5), *range(80, 117))],
    "an item that has just come back": steady(2) + [row("a", n, 30) for n in (*range(60), *range(108, 115))],
    "a shop that trades on one day in four": [
        each for n in np.flatnonzero(np.random.default_rng(2).random(200) < 0.25) for each in busy([int(n)])
    ],
}


@pytest.mark.parametrize("name", QUIET)
def test_what_is_neither_an_outage_nor_a_closure(name):
    result = staged(QUIET[name])
    assert (result.closed, result.warnings) == ([], [])


def unknown(result, label):
    return [n for n, units in enumerate(result.column(label)) if units is None]


def test_a_missed_load_is_found_by_the_number_of_sales_where_units_are_uneven():
    rows = changed(busy(n for n in range(60) if n != 50), 300, [43], ["i00"])
    assert unknown(staged(rows), "i01") == [50]


def test_a_missed_load_is_found_in_a_shop_that_no_longer_opens_on_sundays():
    result = staged(busy(n for n in range(200) if n != 178 and (n < 40 or n % 7 != 6)))
    assert result.found("no rows at all") == (1, str(day(178)))


def test_a_store_that_never_opens_on_sundays_can_still_miss_a_load():
    rows = busy(range(90), store="south") + busy((n for n in range(90) if n % 7 != 6 and n != 80), store="north")
    assert unknown(staged(rows, **STORES), "north / i00") == [80]


def test_a_missed_load_is_not_also_blamed_on_each_store():
    rows = shop(n for n in range(60) if n not in (20, 50)) + busy((n for n in range(60) if n != 50), 4, store="south")
    assert staged(rows, **STORES).found("with a gap") == (1, f"store north on {day(20)}")


def test_items_that_lose_their_rows_together_had_an_outage():
    rows = steady(mean=200)
    assert unknown(staged(without(rows, [50], ["i00", "i01"])), "i00") == [50]
    assert unknown(staged(without(rows, [50], ["i00"])), "i00") == []


def test_an_attribute_of_one_item_is_no_store():
    items = [{"sku": f"i{i:02}", "brand": f"b{i}"} for i in range(3)]
    rows = without(steady(3), range(100, 120), ["i00"])
    assert not staged(rows, frames={"items": items}, items={"source": "items", "attributes": "brand"}).warnings


def test_an_item_past_its_end_is_not_late():
    items = [{"sku": "i00", "last": day(115)}, {"sku": "i01", "last": None}]
    rows = without(steady(2), range(116, 120), ["i00"])
    assert not staged(rows, frames={"items": items}, items={"source": "items", "end": "last"}).warnings


def test_a_store_that_pauses_each_year_has_a_season():
    rows = shop(n for n in range(500) if not 120 <= n % 364 < 130) + busy(range(500), 4, store="south")
    assert staged(rows, **STORES).column("north / i00")[484:494] == [0] * 10


def test_a_long_gap_of_long_ago_was_real():
    rows = shop(n for n in range(300) if not 40 <= n < 80) + busy(range(300), 4, store="south")
    assert unknown(staged(rows, **STORES), "north / i00") == []


def test_a_store_that_lacks_four_months_of_monthly_rows_sold_nothing():
    rows = [
        row(sku, date(2022 + n // 12, n % 12 + 1, 1), 50, store=store)
        for store in ("north", "south")
        for sku in "ab"
        for n in range(24)
        if store == "south" or not 17 <= n < 21
    ]
    assert unknown(staged(rows, **STORES), "north / a") == []


def weeks(units):
    return [row(sku, 7 * n, sold) for sku in "abc" for n, sold in enumerate(units)]


@pytest.mark.parametrize(
    "units",
    [
        [100] * 20 + [95],
        [100, 101, 100, 60],
        [100, 130, 70, 120, 80] * 4 + [60],
        [100] * 10 + [40] + [100] * 10 + [60],
        [100] * 10 + [60] + [100] * 51 + [58],
    ],
    ids=["a small fall", "a short history", "uneven weeks", "a lower week before", "as low a year ago"],
)
def test_a_low_last_week_that_is_no_outlier_is_kept(units):
    assert staged(weeks(units)).column("a")[-1] == units[-1]


@pytest.mark.parametrize(
    ("shut", "zeros", "options"),
    [
        ([date(2024, 3, 29), date(2024, 4, 1)], False, {}),
        ([date(2024, 5, 1)], False, {"forecast": {"country": "IT"}}),
        ([date(2024, 4, 16)], True, {}),
    ],
    ids=["easter", "a holiday on which it opened before", "zeros"],
)
def test_a_business_can_close_just_once(shut, zeros, options):
    rows = busy(range(-300, 130), items=4)
    result = staged(changed(rows, 0, shut) if zeros else without(rows, shut), **options)
    assert (result.closed, result.warnings) == (shut, [])


@pytest.mark.parametrize(
    "shut",
    [
        [date(2020, 5, 25), date(2021, 5, 31), date(2022, 5, 30)],
        [date(2021, 5, 13), date(2022, 5, 26), date(2023, 5, 18)],
    ],
    ids=["the last monday of may", "ascension"],
)
def test_a_closure_recurs_by_its_place_in_the_month_or_after_easter(shut):
    dates = [shut[-1] - timedelta(back) for back in range(2, 800)]
    assert staged(without(busy(dates, items=4), shut)).closed == shut


def test_closing_for_christmas_alone_says_nothing_of_new_year():
    rows = without(busy(range(-31, -1)), [date(2023, 12, 25)])
    assert staged(rows, forecast={"country": "US"}).closed == [date(2023, 12, 25)]


def test_a_price_is_no_flag_of_closure():
    rows = [r | {"price": 4.0 if r["day"] >= day(57) else 5.0} for r in changed(busy(range(60)), 0, range(57, 60))]
    assert not staged(rows, sales={"known": "price"}, ahead=False).closed


def test_a_young_busy_shop_is_closed_on_the_weekday_that_never_sold():
    assert staged(busy(n for n in range(20) if n % 7 != 6)).closed == [day(6), day(13), day(20)]


@pytest.mark.parametrize(
    "rows",
    [
        without(busy(range(-60, 6)), [-7, 0]),
        changed(busy(range(69)), None, range(6, 69, 7)),
    ],
    ids=["christmas and new year", "an unknown demand"],
)
def test_what_does_not_close_a_weekday(rows):
    assert not [when for when in staged(rows, forecast={"horizon": 7}).closed if when > rows[-1]["day"]]
