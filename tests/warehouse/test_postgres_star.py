"""What a dashboard finds in PostgreSQL: keys, indexes, attributes and failures."""

import pytest

from csrl_duck.commands.backtest import run_backtest
from csrl_duck.commands.job import republish
from csrl_duck.errors import InputError
from csrl_duck.store.catalog import declared
from tests.warehouse.test_postgres_target import psql, released  # noqa: F401
from tests.warehouse.test_star import ITEMS, ODD, describe
from warehouse.superset.__main__ import DESIGN
from warehouse.superset.published import read_published

KEYED = "select conrelid::regclass from pg_constraint where contype = 'p' and connamespace = 'csrl'::regnamespace"


def indexes(postgres, table):
    listed = f"select substring(indexdef, '\\(.*') from pg_indexes where schemaname = 'csrl' and tablename = '{table}'"
    return sorted(psql(postgres, listed))


def test_every_table_of_items_has_a_primary_key_and_the_attributes_arrive(shop, postgres):
    describe(shop, [item | {"xmin": "left", "long" * 16: "kept"} for item in ITEMS])
    shop.settings |= {"stock__on_hand": 3, "stock__lead_time": 1, "stock__unit_cost": 2}
    shop.night(42)
    run_backtest(shop.config(backtest__origins=2, publish__postgres=postgres), workers=1)
    wanted = {name for name, table in declared().items() if table.per_item and not table.on_request} | {
        "dates",
        "runs",
        "run_status",
    }
    assert {f"csrl.{name}" for name in wanted} <= set(psql(postgres, KEYED))
    assert indexes(postgres, "costs") == ["(date)", "(item_key, kind, method, cutoff, date)", "(sku)"]
    by_aisle = """select "Aisle", item_xmin, sum(quantity)::integer
        from csrl.forecasts join csrl.items using (item_key) join csrl.dates using (date) group by 1, 2 order by 1"""
    assert psql(postgres, by_aisle) == ["|".join(map(str, row)) for row in shop.rows(by_aisle)]
    assert psql(postgres, "select value from csrl.item_attributes where attribute like 'long%'") == ["kept"] * 3
    assert_the_dashboards_queries_work(postgres)


def assert_the_dashboards_queries_work(postgres):
    charts = [chart for row in DESIGN["rows"] for chart in row["charts"]]
    published = read_published(postgres, "csrl", charts)
    assert {"sku", "Aisle", ODD} <= set(published.filters.values())
    assert not [chart for chart in charts if "needs" in chart and chart["dataset"] in published.datasets]
    for chart in (chart for chart in charts if "needs" not in chart):
        dataset = published.datasets[chart["dataset"]]
        named = {*chart.get("columns", []), *chart.get("params", {}).get("groupby", []), chart.get("x", "run_id")}
        assert named <= dataset.types.keys(), chart["title"]
        if metrics := chart.get("metrics"):
            totals = f"select {', '.join(metrics.values())} from ({dataset.sql}) as rows"
            assert all(psql(postgres, totals)[0].split("|")), chart["title"]
            if "Band__yhat" in metrics:
                [band] = psql(postgres, f"{totals} where item_key = '10' and kind = 'future' and step = 1")
                [own] = psql(postgres, "select low, high from csrl.forecasts where sku = 10 and step = 1")
                assert list(map(float, band.split("|")[-2:])) == pytest.approx(list(map(float, own.split("|"))))


def test_indexes_follow_the_keys_and_never_refuse_a_row(shop, postgres):
    shop.settings = {"publish__postgres": postgres, "publish__tables": ["forecasts", "totals"]}
    republish(shop.config())
    [name] = psql(
        postgres, "select conname from pg_constraint where conrelid = 'csrl.totals'::regclass and contype = 'p'"
    )
    psql(postgres, f"alter table csrl.totals drop constraint {name}, add primary key (item_key, run_id)")
    republish(shop.config())
    assert indexes(postgres, "totals") == ["(item_key)", "(item_key, run_id)", "(sku)"]

    shop.items = [{"code": "".join(chr(0x4E00 + n * 7919 % 20000) for n in range(2000))}]
    shop.night(31, force=True, publish__tables=["forecasts"])
    assert indexes(postgres, "forecasts") == ["(date)"]
    assert psql(postgres, "select distinct length(item_key) from csrl.forecasts") == ["2000"]


def test_a_schema_that_0_1_0_published_gains_its_keys_under_the_users_views(released, postgres):  # noqa: F811
    psql(postgres, "create view mine as select * from csrl.forecasts")
    before = psql(postgres, "select * from mine order by 2, 3, 4")
    republish(released())
    assert psql(postgres, "select * from mine order by 2, 3, 4") == before
    assert indexes(postgres, "forecasts") == ["(date)", "(item_key, date)", "(store, sku)"]
    star = """select count(*), min(item_key)
        from csrl.forecasts join csrl.items using (item_key) join csrl.dates using (date)"""
    assert psql(postgres, star) == ["16|north / 1"]


def test_a_failed_run_reaches_dashboards_and_leaves_the_results(shop, postgres):
    shop.settings = {"publish__postgres": postgres, "publish__snapshot": "bi.duckdb"}
    shop.settings["publish__tables"] = ["forecasts", "runs", "run_status"]
    republish(shop.config())
    versions = psql(postgres, "select xmin, * from csrl.forecasts")
    with pytest.raises(InputError):
        shop.night(31, sales__demand="missing")
    status = "select status, last_good_run_id from csrl.run_status where error like '%missing%'"
    assert psql(postgres, status) == ["failed|1"]
    assert shop.rows(status, "bi.duckdb") == [("failed", 1)]
    assert psql(postgres, "select xmin, * from csrl.forecasts") == versions
