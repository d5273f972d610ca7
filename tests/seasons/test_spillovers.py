"""Plans that act beyond their own item and period, and a plan without which nothing sells."""

import duckdb
import numpy as np
import pytest

from csrl_duck.commands import run as job
from tests.pipeline.panels import configure, day, frames, rows, run, week

DAYS = 364
T = np.arange(1 - DAYS, 8)
PROMO = {"sales": {"known": "promo"}, "forecast": {"horizon": 7}}


def steady(rng, count=10, column="promo"):
    never = {column: np.zeros(len(T))}
    return [row for n in range(count) for row in rows(f"s{n}", rng.poisson(30, DAYS), **never)]


def stored(folder, tables, *layers, **sections):
    job.run(configure(*layers, folder=folder, **sections), workers=1, frames=frames(tables))
    return duckdb.connect(folder / "warehouse.duckdb", read_only=True)


def driver(db, sku, name):
    return db.execute(
        "select coalesce(sum(units), 0) from csrl.drivers where sku = ? and driver = ?", [sku, name]
    ).fetchall()[0][0]


def total(db, sku):
    return db.execute("select expected, quantity from csrl.totals where sku = ?", [sku]).fetchall()[0]


def weeks_on(rng, last):
    """Promotions of a week, four to seven weeks apart. The latest is in week `last`, the future being week 1."""
    return np.isin((T + 6) // 7, last - np.cumsum([0, *rng.integers(4, 8, 15)]))


def test_the_week_after_a_promotion_dips_as_it_always_has(tmp_path):
    rng = np.random.default_rng(0)
    promo = weeks_on(rng, 0)
    after = np.concatenate([np.zeros(7, bool), promo[:-7]])
    units = rng.poisson(np.select([promo, after], [96, 16], 32)[:DAYS])
    with stored(tmp_path, {"sales": rows("a", units, promo=promo) + steady(rng)}, PROMO) as db:
        assert total(db, "a") == pytest.approx((112, 121), rel=0.2)
        assert driver(db, "a", "after a promotion") == pytest.approx(-112, rel=0.3)
        assert driver(db, "s0", "after a promotion") == 0


@pytest.mark.parametrize("described", [True, False])
def test_a_rivals_promotion_takes_what_it_always_has(tmp_path, described):
    rng = np.random.default_rng(0)
    promo, never = weeks_on(rng, 1), np.zeros(len(T))
    sales = rows("a", rng.poisson(np.where(promo, 16, 32)[:DAYS]), promo=never)
    sales += rows("b", rng.poisson(np.where(promo, 90, 30)[:DAYS]), promo=promo) + steady(rng)
    items = [
        {"sku": sku, "kind": "tea" if sku in "ab" else f"kind {sku < 's5'}"} for sku in {row["sku"] for row in sales}
    ]
    described = {"items": {"source": "items", "attributes": "kind"}} if described else {}
    with stored(tmp_path, {"sales": sales, "items": items}, PROMO, described) as db:
        assert total(db, "a") == pytest.approx((112, 121), rel=0.2)
        assert total(db, "b")[0] == pytest.approx(630, rel=0.1)
        assert total(db, "s0")[0] == pytest.approx(210, rel=0.1)
        assert driver(db, "a", "rivals") == pytest.approx(-112, rel=0.3)


def range_of_brands(rng, own, cross):
    """Four stores, with five brands in each of two categories. Rivals share both the store and the category."""
    sales, items = [], []
    for store in range(4):
        for kind in ("juice", "soap"):
            cuts = (rng.random((5, 124)) < 0.25) * rng.uniform(0.1, 0.4, (5, 124))
            cuts[:, 120:] = 0
            of_rivals = (cuts.sum(axis=0) - cuts) / 4
            units = rng.poisson(200 * np.exp(-own * cuts - cross * of_rivals + rng.normal(0, 0.1, cuts.shape)))
            for brand in range(5):
                sku = f"{store} {kind} {brand}"
                sales += rows(sku, units[brand, :120], week, price=3 * np.exp(-cuts[brand]))
                items.append({"sku": sku, "store": f"s{store}", "kind": kind, "brand": f"b{brand}"})
    return {"sales": sales, "items": items}


@pytest.mark.parametrize("named", [{"price": "price"}, {}], ids=["as the price", "as any known column"])
@pytest.mark.parametrize("cross", [1.8, 0])
def test_a_cut_across_a_range_is_not_the_sum_of_single_cuts(tmp_path, named, cross):
    cut = {"set": {"price": "price * 0.8"}}
    settings = {
        "sales": {"known": "price", **named},
        "items": {"source": "items", "attributes": ["store", "kind", "brand"]},
        "forecast": {"horizon": 4},
        "scenarios": {"all": cut, "one": cut | {"where": "sku = '0 juice 0'"}},
    }
    with stored(tmp_path, range_of_brands(np.random.default_rng(0), -3, cross), settings) as db:
        factors = "select sum(expected) / sum(expected - expected_change) from csrl.scenarios where "
        [(of_all,), (of_one,), (of_rivals,)] = (
            db.execute(factors + chosen).fetchall()[0]
            for chosen in (
                "scenario = 'all'",
                "sku = '0 juice 0' and scenario = 'one'",
                "sku <> '0 juice 0' and scenario = 'one'",
            )
        )
        touched = db.sql("select distinct sku from csrl.scenarios where scenario = 'one' order by sku").fetchall()
    assert (of_all, of_one) == pytest.approx((0.8 ** (cross - 3), 0.8**-3), rel=0.1)
    assert touched == [(f"0 juice {brand}",) for brand in range(5 if cross else 1)]
    assert of_rivals == (pytest.approx(0.8 ** (cross / 4), abs=0.03) if cross else None)


@pytest.mark.parametrize("source", ["sales", "plans", "list"])
def test_a_kiosk_sells_only_on_match_days(source):
    rng = np.random.default_rng(0)
    tickets = np.isin(T % 37, (3, 12, 20, 31)) * rng.integers(6000, 12_000, len(T))
    tickets[DAYS + 2] = 9000
    units, layer = rng.poisson(168 * tickets / 9000)[:DAYS], {"forecast": {"horizon": 7}}
    if source == "sales":
        tables = {"sales": rows("kiosk", units, tickets=tickets) + steady(rng, column="tickets")}
        layer["sales"] = {"known": "tickets"}
    else:
        listed = [(t, count) for t, count in zip(T, tickets, strict=True) if count or source == "plans"]
        plans = [{"sku": "kiosk", "day": day(t), "tickets": int(count)} for t, count in listed]
        tables = {"sales": rows("kiosk", units) + steady(rng), "plans": plans}
        layer["plans"] = {"source": "plans", "known": "tickets", "missing": "zero"}
    found = run(tables, layer)
    expected, quantity = (found.of("forecasts", "kiosk", column) for column in ("expected", "quantity"))
    assert expected.pop(2) == pytest.approx(168, rel=0.2) and quantity.pop(2) == pytest.approx(179, rel=0.2)
    assert sum(expected) < 0.1 * 168 and sum(quantity) < 0.1 * 168


PRICED = {
    "sales": {"known": "price", "price": "price"},
    "forecast": {"horizon": 4},
    "model": {"method": "prior"},
}


def test_an_item_that_has_ended_takes_nothing_from_its_rivals(tmp_path):
    tables = range_of_brands(np.random.default_rng(0), -3, 1.8)
    tables["items"] = [row | {"end": day(0) if row["sku"] == "0 juice 0" else None} for row in tables["items"]]
    items = {"source": "items", "attributes": ["store", "kind"], "end": "end"}
    cleared = {"cleared": {"set": {"price": 1}, "where": "sku = '0 juice 0'"}}
    with stored(tmp_path, tables, PRICED, items=items, scenarios=cleared) as db:
        found = "select count(distinct sku), max(abs(expected_change)), list(distinct sku) filter (unseen)"
        assert db.sql(f"{found} from csrl.scenarios").fetchall() == [(5, pytest.approx(0, abs=0.01), ["0 juice 0"])]


def test_a_price_that_is_high_in_busy_weeks_is_no_promotion(tmp_path):
    rng, sales = np.random.default_rng(1), []
    for item in range(6):
        busy = np.concatenate([rng.random(119) < 0.2, [True], [False] * 4])
        units = rng.poisson(np.select([busy, np.roll(busy, 1)], [200, 50], 100))
        sales += rows(f"i{item}", units[:120], week, price=np.where(busy, 13, 10))
    with stored(tmp_path, {"sales": sales}, PRICED, scenarios={"up": {"set": {"price": 13}}}) as db:
        assert db.sql("select max(expected_change) from csrl.scenarios").fetchall()[0][0] < 0.01


def test_what_was_seen_once_is_a_driver_and_holds_in_a_scenario(tmp_path):
    t = np.arange(-75, 1)
    means = {"peak": np.where(t == -49, 2000, 100), "season": 100 * (np.abs(t + 49) < 5), "steady": 100 + 0 * t}
    rng = np.random.default_rng(0)
    sales = [row for sku, mean in means.items() for row in rows(sku, rng.poisson(mean), week, price=np.full(80, 3))]
    with stored(tmp_path, {"sales": sales}, PRICED, scenarios={"same": {"set": {"price": "price"}}}) as db:
        found = "select count(*), max(abs(expected_change)) from csrl.scenarios"
        assert db.sql(found).fetchall() == [(12, pytest.approx(0, abs=0.01))]
        assert driver(db, "peak", "level") == pytest.approx(400, rel=0.2)
        assert driver(db, "peak", "seen once") == pytest.approx(1900 / 3, rel=0.2)
        assert driver(db, "season", "seen once") == pytest.approx(400 / 3, rel=0.2)


def test_zeros_that_only_hold_the_place_of_future_prices_do_not_hide_a_leak():
    rng, sales = np.random.default_rng(0), []
    for item in range(12):
        units = 5 * rng.poisson(0.7, DAYS)
        sales += rows(f"i{item}", units, price=[*(2.0 * (units > 0)), *[2.0 * (item < 3)] * 7])
    found = run({"sales": sales}, sales={"known": "price"}, forecast={"horizon": 7}, model={"method": "prior"})
    held = [found.of("totals", f"i{item}", "expected")[0] for item in range(3, 12)]
    assert np.mean(held) == pytest.approx(7 * 3.5, rel=0.15) and min(held) > 10
