"""Ordinary events that rules get wrong. Each item is forecast by default, beside ten steady ones."""

from datetime import date

import numpy as np
import pytest

from csrl_duck.cost import Cost
from tests.seasons.shapes import days, forecast, months

ORIGIN = date(2026, 10, 14)
T = np.arange(-199, 8)


def beside_steady_items(dates, mean, horizon=7, **sections):
    return forecast(dates, [mean, *[np.full(len(dates), 30)] * 10], horizon, **sections)


def assert_about(found, truth, *skus, order_within=0.2):
    """Within 20%, with an order to match: the best for Poisson demand at a critical ratio of 0.8."""
    totals = [row for row in found["totals"] if row["sku"] in (skus or ["i0"])]
    expected, quantity = (np.mean([row[column] for row in totals]) for column in ("expected", "quantity"))
    assert expected == pytest.approx(truth, rel=0.2)
    assert quantity == pytest.approx(truth + 0.84 * truth**0.5, rel=order_within)


def between(first, last):
    return (first <= T) & (last >= T)


PASSED = {
    "two bulk sales": (10 + 250 * np.isin(T, (-2, -5)), 70),
    "a week at five times the level": (np.where(between(-13, -7), 100, 20), 140),
    "two weeks with no sale": (np.where(between(-20, -7), 0, 50), 350),
    "a straight run-down": (np.clip((15 - T) / 3, 0, 30), 26),
    "a lasting jump": (np.where(T > -10, 100, 20), 700),
}


@pytest.mark.parametrize("name", PASSED)
def test_an_event_of_one_item(name):
    mean, truth = PASSED[name]
    assert_about(beside_steady_items(days(ORIGIN, 200, 7), mean), truth)


@pytest.mark.parametrize(
    "mean",
    [np.where(between(-13, -7), 90, 30), np.where(between(-16, -3), 0, 30), np.where(between(-44, -3), 0, 30)],
    ids=["tripled for a week", "shut for 14 days", "shut for 42 days"],
)
@pytest.mark.parametrize("others", [0, 10], ids=["the only shop", "one of two"])
def test_an_event_of_a_whole_shop_ends(mean, others):
    found = forecast(days(ORIGIN, 200, 7), [*[mean] * 11, *[np.full(207, 30)] * others], 7)
    # Three days say little of a level, so the shop's items are judged together, and their orders may hedge.
    assert_about(found, 210, *(f"i{item}" for item in range(11)), order_within=0.3)


def test_two_coincidences_are_no_season():
    assert_about(beside_steady_items(days(ORIGIN, 730, 7), 10 + 500 * (np.arange(-729, 8) % 91 == 0)), 70)


def test_lumpy_items_are_ordered_at_close_to_the_least_cost():
    def draw(rng, means):
        return (rng.random(means.shape) < 0.2) * rng.lognormal(np.log(20), 1, means.shape).round()

    found = forecast(days(ORIGIN, 730, 7), np.ones((30, 737)), 7, draw)
    weeks = draw(np.random.default_rng(1), np.ones((100_000, 7))).sum(axis=1)
    ours = np.mean([Cost(1, 4).value(row["quantity"], weeks).mean() for row in found["totals"]])
    assert ours < 1.05 * Cost(1, 4).value(np.quantile(weeks, 0.8), weeks).mean()


def test_one_bad_spring_in_four_is_not_expected_again():
    dates = months(53)
    mean = [60 if when.year == 2021 and when.month in (3, 4, 5) else 400 for when in dates]
    assert beside_steady_items(dates, mean, 3).of("forecasts", "i0", "expected") == pytest.approx([400] * 3, rel=0.2)


def test_three_tenfold_sales_are_a_season():
    dates = days(date(2026, 9, 8), 1110, 7)
    mean = [300 if when.month == 9 and when.day in (10, 11, 12) else 30 for when in dates]
    expected = beside_steady_items(dates, mean).of("forecasts", "i0", "expected")
    assert np.mean(expected[1:4]) == pytest.approx(300, rel=0.1)
    assert expected[4:] == pytest.approx([30] * 3, rel=0.2)


@pytest.mark.parametrize("history", [365, 420, 550])
def test_a_season_that_was_seen_once_may_or_may_not_return(history):
    dates = days(date(2026, 11, 30), history, 7)
    found = beside_steady_items(dates, [80 * (when.month == 12) for when in dates])
    [week] = (row["quantiles"] for row in found["sums"] if (row["sku"], row["periods"]) == ("i0", 7))
    assert max(found.of("forecasts", "i0", "low")) == 0 and np.mean(found.of("forecasts", "i0", "high")) > 80
    assert week[4] < 10 and week[20] > 560 and found.of("totals", "i0", "quantity")[0] > 200
    assert found.of("item_notes", "i0", "status") == ["seen_once"]


def test_a_peak_that_was_seen_once_may_or_may_not_return():
    dates = days(date(2026, 2, 10), 500, 7)
    found = beside_steady_items(dates, [400 if (when.month, when.day) == (2, 14) else 20 for when in dates])
    low, high, quantity = (found.of("forecasts", "i0", column) for column in ("low", "high", "quantity"))
    assert low[3] < 20 and high[3] > 400 and quantity[3] > 200
    assert max(high[:3] + high[4:]) < 35
    assert set(found.by_item("item_notes", "status").items()) >= {("i0", "seen_once"), ("i1", "ok")}


def test_a_bulk_buyer_is_not_expected_on_each_anniversary():
    found = beside_steady_items(days(ORIGIN, 500, 28), np.where(np.arange(528) % 23 == 7, 120, 10), 28)
    assert found.of("item_notes", "i0", "status") == ["ok"]
    assert np.sort(found.of("forecasts", "i0", "quantity"))[-1] < 30


def test_neither_a_discontinued_item_nor_a_gross_slip_is_expected_back():
    dates = days(date(2026, 2, 10), 500, 7)
    ended = [40 * (when < date(2025, 10, 1)) for when in dates]
    slip = [4000 if when == date(2025, 2, 14) else 20 for when in dates]
    found = forecast(dates, [ended, slip, *[np.full(507, 30)] * 10], 7)
    assert found.of("totals", "i0", "quantity") == [0]
    assert_about(found, 140, "i1")
    assert [found.by_item("item_notes", "status")[sku] for sku in ("i0", "i1")] == ["stopped", "ok"]
