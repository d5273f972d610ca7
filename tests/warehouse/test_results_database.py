import math
import shutil
from dataclasses import replace

import duckdb
import pytest

from csrl_duck.commands.backtest import run_backtest
from csrl_duck.commands.run import forecast
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError
from csrl_duck.field import Field
from csrl_duck.levels import LEVELS
from csrl_duck.pipeline.stage import read_inputs
from csrl_duck.store import catalog, migrations
from tests.warehouse.shop import WHOLE, Shop, day, units, whole_run


@pytest.fixture(scope="module")
def used(tmp_path_factory):
    """A shop with two runs, then a backtest. Its third item is sold in fractions."""
    shop = Shop(tmp_path_factory.mktemp("used"), publish__snapshot="bi.duckdb")
    shop.corrections = {(2, n): {"units": units(2, n) + 0.25} for n in range(43)}
    shop.night(40)
    shop.night(42)
    run_backtest(shop.config(backtest__origins=2), workers=1)
    return shop


def test_a_backtest_does_not_displace_forecasts_or_live_costs(used):
    assert whole_run(used.rows(WHOLE)) == 2
    costs = used.rows("select kind, run_id, count(*) from csrl.costs group by all order by all")
    assert costs == [("backtest", 3, 18), ("live", 1, 6)]


def test_a_backtest_as_of_an_earlier_date_is_history_only(used, new_shop):
    shutil.copy(used.database, new_shop.database)
    new_shop.sell(42)
    run_backtest(new_shop.config(backtest__origins=1), as_of=day(35), workers=1)
    tested = "select run_id, max(date) from {}.costs where kind = 'backtest' group by all order by all"
    assert new_shop.rows(tested.format("csrl")) == [(3, day(42))]
    assert new_shop.rows(tested.format("csrl_history")) == [(3, day(42)), (4, day(35))]


def test_the_snapshot_reads_like_the_warehouse(used):
    for name in catalog.declared():
        everything = f"from csrl.{name} order by all"
        assert used.rows(everything, "bi.duckdb") == ([] if name == "model" else used.rows(everything))


@pytest.mark.parametrize("file", ["warehouse.duckdb", "bi.duckdb"])
def test_every_public_table_and_column_has_a_comment(used, file):
    for listing in ("duckdb_views()", "duckdb_columns()"):
        comments = used.column(f"select comment from {listing} where schema_name in ('csrl', 'csrl_history')", file)
        assert len(comments) >= len(catalog.declared())
        assert all(comments)


def test_quantiles_are_the_distributions_rounded_where_demand_is_whole(used):
    for lists, rows, place in (
        ("distributions", "quantiles", "step"),
        ("total_distributions", "total_quantiles", "periods"),
    ):
        expected = [
            (sku, at, level, quantile if sku == 30 else math.floor(quantile + 0.5))
            for sku, at, quantiles in used.rows(f"select sku, {place}, quantiles from csrl.{lists} order by all")
            for level, quantile in zip(LEVELS, quantiles, strict=True)
        ]
        assert len(expected) == 9 * len(LEVELS)
        assert used.rows(f"select sku, {place}, level, quantity from csrl.{rows} order by all") == expected


def test_service_levels_and_the_joined_series(used):
    for kind, sku, *figures in used.rows(
        "select kind, sku, periods, intended, achieved, fill_rate from csrl.service_levels"
    ):
        pairs = used.rows(f"select quantity, actual from csrl.costs where kind = '{kind}' and sku = {sku}")
        met = sum(quantity >= actual for quantity, actual in pairs) / len(pairs)
        filled = sum(map(min, pairs)) / sum(actual for _, actual in pairs)
        assert figures == pytest.approx([len(pairs), 0.75, met, filled])
    assert used.column("select count(*) from csrl.service_levels") == [6]

    series = used.rows(
        "from csrl.history_and_forecast select date, demand, quantity >= 0, quantile_90 where sku = 10 order by 1"
    )
    upper = used.column("select quantity from csrl.quantiles where sku = 10 and level = 0.9 order by date")
    assert series[:43] == [(day(n), units(0, n), n > 40 or None, None) for n in range(43)]
    assert series[43:] == [(day(43 + n), None, True, upper[n]) for n in range(3)]


def test_savings_and_feature_use_follow_the_stored_rows(shop):
    shop.night(31)
    shop.execute("""
        update csrl_store.runs set method = 'auto';
        update csrl_store.actuals set demand = 10;
        update csrl_store.live_forecasts set quantity = 12, baseline_quantity = 7;
        update csrl_store.items set cluster = 4;
        delete from csrl_store.selected_features;
        insert into csrl_store.selected_features by name
        select 2 as run_id, * from (values (1, 'a', 1), (2, 'a', 2), (2, 'b', 1)) as chosen(item, feature, rank)
    """)
    columns = "method, baseline_quantity, cost, baseline_cost, saving, overstock_saving, shortage_saving"
    assert shop.rows(f"select {columns} from csrl.savings") == [("auto", 7, 2, 9, 7, -2, 9)] * 3
    use = shop.rows("select cluster, feature, items, share, mean_rank from csrl.feature_use order by all")
    assert use == [(4, "a", 2, 1, 1.5), (4, "b", 1, 0.5, 1)]


def test_named_rows_match_what_lands(used):
    config = used.config()
    with Workspace(1) as work:
        work, panel = forecast(read_inputs(work, config), config)
        for name in ("forecasts", "totals", "quantiles", "total_quantiles", "items", "actuals"):
            rows = catalog.named_rows(work, panel, name)
            assert rows.column_names[0] == "sku"
            assert [tuple(row.values()) for row in rows.to_pylist()] == used.rows(
                f"select * exclude (run_id) from csrl.{name} order by all"
            )


def test_a_key_is_prefixed_until_its_name_is_free():
    keys = [Field(name, "") for name in ("Date", "item_date", "run_id", "item", "model")]
    assert [key.name for key in catalog.public_keys(keys)] == [
        "item_item_Date",
        "item_date",
        "item_run_id",
        "item",
        "model",
    ]


def test_duckdb_1_4_reads_everything_also_in_a_file_that_it_made(used, new_shop, old_duckdb):
    old_duckdb(f"duckdb.connect({str(new_shop.database)!r}).execute('create table mine as select 1').close()")
    new_shop.night(30)
    files = [used.database, used.folder / "bi.duckdb", new_shop.database]
    queries = [f"from csrl.{name} order by all" for name in catalog.declared()]
    code = f"""
for file in {list(map(str, files))}:
    db = duckdb.connect(file, read_only=True)
    print([db.execute(query).fetchall() for query in {queries}])
"""
    expected = []
    for file in files:
        with duckdb.connect(str(file), read_only=True) as db:
            expected.append(str([db.execute(query).fetchall() for query in queries]))
    assert old_duckdb(code).splitlines() == expected


def test_a_database_named_csrl_and_awkward_keys(tmp_path):
    shop = Shop(tmp_path, database="csrl.duckdb")
    key = """it's a "key"; --"""
    shop.items = [{key: value} for value in ("007", "a'b", "{x=1}")]
    shop.night(30)
    shop.night(31)
    assert catalog.schema_in(shop.database) == "csrl.csrl"
    assert shop.column("select #2 from csrl.csrl.savings order by 1") == ["007", "a'b", "{x=1}"]
    assert shop.column("select column_name from (describe csrl.csrl.totals)")[1] == key


def test_the_users_tables_in_schema_csrl_are_never_replaced(new_shop):
    new_shop.execute("create schema csrl; create table csrl.notes as select 1; create view csrl.Totals as select 2")
    with pytest.raises(InputError, match=r"csrl\.totals, which csrl did not make"):
        new_shop.night(30)
    new_shop.execute("alter view csrl.totals rename to my_totals")
    new_shop.night(30)
    new_shop.execute("drop view csrl.forecasts")
    new_shop.night(31)
    assert whole_run(new_shop.rows(WHOLE)) == 2
    assert new_shop.rows("from csrl.notes, csrl.my_totals") == [(1, 2)]


def test_nor_are_the_users_macros(shop):
    shop.execute("create macro csrl.mine() as 1; create or replace macro csrl.best_quantity() as 2")
    with pytest.raises(InputError, match=r"has csrl\.best_quantity, which csrl did not make"):
        shop.night(31)
    assert shop.rows("select csrl.mine(), csrl.best_quantity()") == [(1, 2)]

    shop.database.unlink()
    shop.execute("create schema csrl; create macro csrl.What_If() as table select 3")
    shop.execute("comment on macro table csrl.what_if is 'Mine.'")
    with pytest.raises(InputError, match=r"has csrl\.what_if, which"):
        shop.night(31)


def test_formats_migrate_forwards_and_a_newer_one_is_refused(shop, monkeypatch):
    with monkeypatch.context() as newer:
        steps, execute = migrations.migrations(), Workspace.execute
        newer.setattr(migrations, "migrations", lambda: [*steps, "next"])

        def with_next(work, template, /, **context):
            if template == "next":
                work.db.execute("alter table csrl_store.runs add column note varchar")
            else:
                execute(work, template, **context)

        newer.setattr(Workspace, "execute", with_next)
        totals = catalog.declared()["totals"]
        shop.execute("alter table csrl_store.totals drop column expected_cost")
        newer.setitem(catalog.declared(), "extras", replace(totals, name="extras", work_table="absent"))
        shop.night(31)
        shop.night(32)
    assert shop.column("select count(expected_cost) from csrl_history.totals group by run_id order by run_id") == [
        0,
        3,
        3,
    ]
    assert shop.rows("from csrl.extras") == []

    before = shop.database.read_bytes()
    with pytest.raises(InputError, match=f"format {len(steps) + 1}.*newer"):
        shop.night(33)
    assert shop.database.read_bytes() == before
