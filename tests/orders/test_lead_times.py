"""Suppliers who are late: what csrl learns from their receipts, and how it orders."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from tests.orders.chains import planned
from tests.orders.known_demand import TODAY, certain
from tests.orders.project import day

SHELF = {"demand": certain(10), "lead_time": 4, "review": 7, "on_hand": 40, "supplier": "Mill"}
ONE_REVIEW = {"over": 1, "under": 4}


def receipts(delays, lead=4, first=-30, **columns):
    """One a day, back from the `first`."""
    return [
        {"supplier": "mill", "ordered": day(first - n), "received": day(first - n + lead + int(delay))} | columns
        for n, delay in enumerate(delays)
    ]


def test_a_record_is_shrunk_towards_the_promise():
    [few], [many] = (planned([SHELF], tables={"receipts": receipts([6] * count)}).lead_times for count in (1, 297))
    assert (few.count, few.promised, few.mean, few.on_time) == (1, 4, 4 + 6 / 4, 0.75)
    assert (many.supplier, many.mean, many.low, many.high, many.on_time) == ("Mill", 9.94, 10, 10, 0.01)


def test_open_orders_count_as_censored_as_kaplan_and_meier_have_it():
    random = np.random.default_rng(0)
    delays, placed = random.geometric(0.15, 60), np.arange(TODAY - 65, TODAY - 5)
    rows = [
        {"ordered": day(int(n)), "received": day(int(n + 4 + delay)), "supplier": "Mill"}
        for n, delay in zip(placed, delays, strict=True)
    ]
    waited = TODAY - 1 - placed - 4
    # The promise counts as three orders that came on time.
    record = stats.CensoredData([0, 0, 0, *delays[delays <= waited]], right=waited[delays > waited])
    known = stats.ecdf(record).cdf
    came = [row for row in rows if row["received"] < day(TODAY)]
    coming = [
        {"sku": "a", "place": "shop", "quantity": 1, "ordered": row["ordered"]} for row in rows if row not in came
    ]
    for tables in (
        {"receipts": rows},
        {"receipts": came, "open_orders": coming},
        {"receipts": rows, "open_orders": coming},
    ):
        sections = {"open_orders": {"ordered": "ordered"}} if "open_orders" in tables else {}
        [found] = [row for row in planned([SHELF], tables=tables, **sections).lead_times if not row.item_key]
        assert (found.count, found.open_orders) == (len(came), len(coming)) and coming
        assert [found.median, found.high] == [
            4 + known.quantiles[known.probabilities >= level][0] for level in (0.5, 0.9)
        ]


def test_an_item_has_its_own_record_where_there_is_evidence():
    rows = receipts([0] * 100, sku="a") + receipts([10] * 40, first=-200, sku="b") + receipts([10], first=-300, sku="c")
    found = {
        row.item_key: row.mean
        for row in planned([SHELF | {"sku": sku} for sku in "abcd"], tables={"receipts": rows}).lead_times
    }
    usual = 410 / 144
    expected = {
        None: usual,
        "a / shop": 8 * usual / 108,
        "b / shop": (400 + 8 * usual) / 48,
        "c / shop": (10 + 8 * usual) / 9,
    }
    assert found == approx({key: 4 + days for key, days in expected.items()}, abs=0.006)


def test_an_order_counts_once_and_its_parts_by_their_units():
    lines = [*receipts([0], quantity=30) * 5, *receipts([8], quantity=50)]
    [found] = planned([SHELF], tables={"receipts": lines}).lead_times
    assert (found.count, found.mean) == (1, 4 + 8 * 0.25 / 4)


def test_with_no_lead_time_stated_the_receipts_give_it():
    shelf = {name: value for name, value in SHELF.items() if name != "lead_time"} | {"lead_time": None}
    assert planned([shelf], tables={"receipts": receipts([5] * 9)}).orders["a"].arrival_date == day(TODAY + 9)


@pytest.mark.parametrize("costs", [ONE_REVIEW, {"service_level": 0.9}, {"price": 14, "unit_cost": 10, "holding": 0.02}])
def test_an_order_lasts_until_the_next_one_really_comes(costs):
    # Three orders in ten are three days late. Its own delay only loses sales, but the next one's must be covered.
    late = planned([SHELF], tables={"receipts": receipts([0] * 207 + [3] * 90)}, costs=costs)
    assert planned([SHELF], costs=costs).units == {"a": 70} and late.units == {"a": 100}
    projection = late.stock_projection
    assert [projection[4].arrivals, projection[7].arrivals] == approx([70, 30], abs=1)
    assert projection[5].stockout_chance == approx(late.orders["a"].early_stockout_chance) == approx(0.3, abs=0.01)


def test_what_lateness_costs_is_the_stock_that_it_takes():
    # To be safe it holds 30 more, which lie idle but for three days in three weeks of ten.
    costs = {"price": 14, "unit_cost": 10, "holding": 0.02}
    [found] = planned([SHELF], tables={"receipts": receipts([0] * 207 + [3] * 90)}, costs=costs).lead_times
    assert found.lateness_cost == approx(0.02 * (30 - 0.3 * 3 * 10), rel=0.25)


@pytest.mark.parametrize(
    ("out_for", "wait"), [(3, [0, 0.5, 0, 0.25, *[0] * 7, 0.25]), (6, [0.5, *[0] * 7, 0.5]), (9, [*[0] * 5, 1])]
)
def test_a_late_orders_wait_depends_on_how_long_it_has_been_out(out_for, wait):
    record = receipts([0] * 197 + [2] * 100 + [10] * 100)
    coming = [{"sku": "a", "place": "shop", "quantity": 1000, "ordered": day(TODAY - out_for)}]
    found = planned(
        [SHELF],
        tables={"receipts": record, "open_orders": coming},
        open_orders={"ordered": "ordered"},
        stock={"orderable": False},
    )
    assert [row.arrivals / 1000 for row in found.stock_projection[: len(wait)]] == approx(wait, abs=0.015)


def test_a_spread_serves_where_there_are_no_receipts():
    shelf = SHELF | {"lead_time": 20, "review": 30, "on_hand": 400}
    found = planned([shelf], stock={"lead_time_spread": "3 days"}, costs={"service_level": 0.9})
    [record], lead = found.lead_times, stats.gamma((20 / 3) ** 2, scale=9 / 20)
    assert (record.count, record.mean, record.high) == (0, approx(20, abs=0.02), round(lead.ppf(0.9)))
    assert found.units["a"] == 10 * (30 + record.high) - 400


def test_a_supplier_that_is_always_early_is_ordered_from_as_if_it_said_so():
    shelf = SHELF | {"lead_time": 9, "review": 1, "on_hand": 25}
    early = planned([shelf], tables={"receipts": receipts([-7] * 680, lead=9)})
    assert early.units == planned([shelf | {"lead_time": 2}]).units == {"a": 5}


def test_receipts_that_cannot_be_right_are_listed_and_left_out():
    rows = receipts([0, -5]) + receipts([400], first=-500) + receipts([9], supplier="Mil")
    found = planned([SHELF], tables={"receipts": rows})
    assert found.lead_times[0].on_time == 1 and found.units == {"a": 70}
    assert {finding: examples for finding, examples in found.found.items() if finding.startswith("Receipts")} == {
        "Receipts that are dated before their order": f"mill (ordered {day(-31)})",
        "Receipts that missed their date by over a year": f"mill (ordered {day(-500)})",
        "Receipts from a supplier that no item has": "Mil",
    }


def test_an_order_that_was_forgotten_teaches_nothing():
    forgotten = {"supplier": "Mill", "ordered": day(-100), "received": None}
    coming = [{"sku": "a", "place": "shop", "quantity": 24, "ordered": day(-120)}]
    tables = {"receipts": [*receipts([0] * 18), forgotten], "open_orders": coming}
    found = planned([SHELF], tables=tables, open_orders={"ordered": "ordered"})
    assert found.units == {"a": 70} and found.lead_times[0].mean == 4
    assert found.found["Receipts that are too long overdue to be still coming"] == f"Mill (ordered {day(-100)})"


def test_only_recent_receipts_give_a_lead_time():
    rows = receipts([0], lead=5) + receipts([0] * 9, lead=40, first=-900)
    assert planned([SHELF | {"lead_time": None}], tables={"receipts": rows}).orders["a"].lead_time == 5


def test_receipts_after_the_origin_give_no_lead_time():
    rows = receipts([0], lead=5) + receipts([0] * 9, lead=30, first=TODAY - 10)
    found = planned([SHELF | {"lead_time": None}], tables={"receipts": rows}, as_of=day(TODAY - 1))
    assert found.orders["a"].lead_time == 5


def test_a_supplier_whose_items_differ_in_lead_time_is_not_late_for_that():
    shelves = [SHELF | {"sku": "a", "lead_time": 10}, SHELF | {"sku": "b", "lead_time": 30}]
    [found] = planned(shelves, tables={"receipts": receipts([0] * 9, lead=10) + receipts([0] * 9, lead=30)}).lead_times
    assert (found.count, found.on_time) == (9, 1)


def test_an_open_order_is_due_on_a_delivery_day():
    coming = [{"sku": "a", "place": "shop", "quantity": 1000, "ordered": day(TODAY - 5)}]
    tables = {"open_orders": coming, "suppliers": [{"supplier": "Mill", "delivery_days": f"{day(TODAY + 3):%a}"}]}
    found = planned([SHELF], tables=tables, open_orders={"ordered": "ordered"})
    assert [row.arrivals for row in found.stock_projection[:4]] == [0, 0, 0, 1000] and not found.orders["a"].overdue
