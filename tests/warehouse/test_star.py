"""The results as a star: facts that join to `items` on `item_key`, and to `dates` on `date`."""

from datetime import date

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import csrl_duck
from csrl_duck.commands.backtest import run_backtest
from csrl_duck.errors import InputError
from csrl_duck.store.catalog import declared
from tests.warehouse.shop import Shop, day, units

ODD = """it's "odd"; --{{ 1 }}"""
ITEMS = [
    {"sku": 10, "Aisle": "tea", "size": 1.5, "status": "old", "item_key": "x", "service_level": 3, ODD: "a'b"},
    {"sku": 20, "Aisle": "tea", "size": 2.0, "status": "new", "item_key": "y", "service_level": 4, ODD: "=1"},
    {"sku": 30, "Aisle": "jam", "size": None, "status": "new", "item_key": "z", "service_level": 5, ODD: "é"},
]


def describe(shop, items):
    pq.write_table(pa.Table.from_pylist(items), shop.folder / "items.parquet")
    shop.settings |= {"items__source": "items.parquet", "items__attributes": list(items[0])[1:]}


def columns(shop, table):
    return shop.column(f"select column_name from (describe csrl.{table})")


@pytest.fixture(scope="module")
def described(tmp_path_factory):
    shop = Shop(tmp_path_factory.mktemp("star"), forecast__country="US", stock__on_hand=3, stock__lead_time=4)
    describe(shop, ITEMS)
    shop.night(40)
    shop.night(42, first=5)
    run_backtest(shop.config(backtest__origins=2), workers=1)
    return shop


def test_every_fact_finds_its_item_and_its_date(described):
    with duckdb.connect(described.database, read_only=True) as db:
        for table in declared().values():
            facts = db.sql(f"from csrl.{table.name}" + " where csrl_details is not null" * (table.name == "model"))
            if table.per_item:
                assert not facts.filter("item_key is distinct from sku::varchar").fetchall()
            for dimension, key in (("items", "item_key"), ("dates", "date")):
                if key in facts.columns:
                    joined = db.sql(f"from facts join csrl.{dimension} using ({key})")
                    assert len(joined) == len(facts), (table.name, dimension)


def test_each_actual_stands_beside_the_last_forecast_made_for_it(described):
    beside = (
        "select date, actual, kind, quantity, expected from csrl.actuals_and_forecasts where sku = 10 order by date"
    )
    rows = described.rows(beside)
    assert [row[:2] for row in rows] == [(day(n), units(0, n) if n <= 42 else None) for n in range(46)]
    assert [row[2] for row in rows] == [None] * 37 + ["backtest"] * 4 + ["live"] * 2 + ["future"] * 3
    made = """select quantity, expected from csrl_history.forecasts
        where sku = 10 and (run_id = 2 or step < 3) order by date"""
    tested = """select quantity, expected from csrl.costs join csrl.accuracy using (item_key, kind, date)
        where item_key = '10' and kind = 'backtest' order by date limit 4"""
    assert [row[3:] for row in rows[37:]] == described.rows(tested) + described.rows(made)


def test_items_have_their_attributes_whatever_these_are_called(described):
    names = ["item_key", "Aisle", "size", "item_status", "item_item_key", "service_level", ODD]
    assert columns(described, "items")[-7:] == names
    shown = [row[-7:] for row in described.rows("from csrl.items order by sku")]
    assert shown == [(str(sku), *rest) for sku, *rest in map(dict.values, ITEMS)]
    doubled = "from csrl.what_if(under_factor := case when aisle = 'jam' then 2 end) select distinct sku, under_cost"
    assert sorted(described.rows(doubled)) == [(10, 3), (20, 3), (30, 6)]
    returned = csrl_duck.run(
        described.file,
        store=False,
        workers=1,
        settings={"items": {"source": "items.parquet", "attributes": list(ITEMS[0])[1:]}},
    ).items
    assert returned.select(names).rows() == shown


def test_attributes_follow_the_latest_run_and_their_history_is_kept(shop):
    describe(shop, [{"sku": sku, "aisle": sku} for sku in (10, 20, 30)])
    shop.night(31)
    describe(shop, [{"sku": sku, "brand": "own", "aisle": f"A{sku}"} for sku in (10, 20)])
    shop.night(32)
    assert shop.rows("select brand, aisle from csrl.items order by sku") == [
        ("own", "A10"),
        ("own", "A20"),
        (None,) * 2,
    ]
    aisles = "select value from csrl_history.item_attributes where sku = 10 and attribute = 'aisle' order by run_id"
    assert shop.column(aisles) == ["10", "A10"]


def test_dates_name_holidays_and_reach_back_as_far_as_the_actuals(described):
    assert described.rows("select date from csrl.dates where not is_future order by 1") == [
        (day(n),) for n in range(43)
    ]
    [(holiday, *parts)] = described.rows(
        "select holiday, year, quarter, month, week, weekday, closed from csrl.dates where holiday like 'M%'"
    )
    assert "Martin Luther King" in holiday
    assert parts == [2024, 1, 1, 3, 1, False]


def test_a_week_has_the_holidays_of_all_its_days():
    sales = pa.table({"day": [day(6 + 7 * n) for n in range(9)], "units": range(9)})
    named = {"item_col": [], "date_col": "day", "demand_col": "units", "country": "US", "method": "recent_quantile"}
    dates = csrl_duck.run(sales, horizon=1, **named).dates
    assert dates.drop_nulls("holiday")["date"].to_list() == [date(2024, 1, 7), date(2024, 1, 21), date(2024, 2, 25)]


def test_keys_keep_their_names_and_an_item_keeps_its_key(new_shop):
    new_shop.items = [{"item_key": 1, "low": "a / b"}, {"item_key": 2, "low": "c"}]
    new_shop.night(30)
    new_shop.items.insert(0, {"item_key": 0, "low": "c"})
    new_shop.night(31)
    assert new_shop.rows("select distinct item_key, low, csrl_item_key from csrl_history.forecasts order by all") == [
        (0, "c", "0 / c"),
        (1, "a / b", '1 / "a / b"'),
        (2, "c", "2 / c"),
    ]
    assert new_shop.column("select bool_and(csrl_low < high) from csrl.forecasts") == [True]
    assert columns(new_shop, "items")[-1] == "csrl_item_key"


def test_the_status_tells_of_failures_until_a_run_is_good(shop):
    status = "select status, failures, last_good_run_id, last_good_origin, error is null from csrl.run_status"
    assert shop.rows(status) == [("finished", 0, 1, day(30), True)]
    for _ in range(2):
        with pytest.raises(InputError):
            shop.night(31, sales__demand="missing")
    shop.night(31, as_of=day(25))
    assert shop.rows(status) == [("failed", 2, 1, day(30), False)]
    shop.night(31)
    assert shop.rows(status) == [("finished", 0, 5, day(31), True)]
