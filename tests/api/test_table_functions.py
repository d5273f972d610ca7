import logging
import re
from datetime import date

import duckdb
import pytest

import csrl_duck
from csrl_duck.api.mistakes import refuse_unknown_arguments
from csrl_duck.commands import run as job
from csrl_duck.commands.backtest import run_backtest
from csrl_duck.config import parse_config
from csrl_duck.store.catalog import declared
from tests.api.shop import COLUMNS, QUICK, open_shop

KEYS = "item_col := ['store', 'sku']"
FORECAST = f"csrl_forecast('sales', {KEYS}, {QUICK})"


def rows(db, query, *parameters):
    return db.execute(query, parameters).fetchall()


def near(table):
    return [tuple(pytest.approx(value) if isinstance(value, float) else value for value in row) for row in table]


def shop_config(folder, method):
    sales = {"source": "sales", "item": ["store", "sku"], "date": "day", "demand": "units"}
    values = {
        "sales": sales | {"known": "promo", "past": "visits"},
        "items": {"source": "items", "attributes": "category"},
        "costs": {"source": "costs", "over": "over_cost", "under": "under_cost"},
        "forecast": {"horizon": 3},
        "model": {"method": method, "seed": 5},
        "backtest": {"origins": 1},
    }
    return parse_config(values, folder)


@pytest.mark.parametrize(
    ("method", "functions"),
    [
        ("auto", {"csrl_forecast": "forecasts"}),
        ("icpf", {"csrl_totals": "totals", "csrl_select_features": "selected_features"}),
        ("recent_quantile", {"csrl_backtest": "costs"}),
    ],
)
def test_the_functions_and_the_job_agree_on_a_read_only_database(tmp_path, method, functions):
    path, backtests = tmp_path / "warehouse.duckdb", "csrl_backtest" in functions
    open_shop(path).close()
    (run_backtest if backtests else job.run)(shop_config(tmp_path, method), workers=1)
    before = path.read_bytes()
    with duckdb.connect(path, read_only=True) as db:
        csrl_duck.register(db)
        for function, table in functions.items():
            found = db.sql(f"""
                from {function}('sales', {KEYS}, {COLUMNS}, known_cols := 'promo', past_cols := ['visits'], seed := 5,
                    items := 'items', attribute_cols := 'category', costs := 'costs', method := '{method}'
                    {", origins := 1" * backtests})
            """)
            origin = ", (select origin from csrl.runs) as origin" * (
                declared()[table].command == "run" and table not in ("checks", "anomalies")
            )
            stored = db.sql(f"select * exclude (run_id){origin} from csrl.{table} order by all")
            assert (found.columns, found.types) == (stored.columns, stored.types)
            assert found.fetchall() == near(stored.fetchall()) != []
    assert path.read_bytes() == before


def test_every_kind_of_source_gives_the_same_forecasts(db, tmp_path):
    path = tmp_path / "it's here.parquet"
    db.table("sales").write_parquet(str(path))
    frame = db.table("sales").pl()  # noqa: F841  DuckDB finds it by name.
    db.execute("begin; create schema mart; create view mart.uncommitted as from sales")
    query = f"with results as (from sales order by hash(day)) from csrl_forecast(?, {KEYS}, {QUICK})"
    expected = near(rows(db, query, "mart.uncommitted"))
    for source in ("frame", "results", str(path)):
        assert db.execute(query, [source]).fetchall() == expected != []


@pytest.mark.parametrize("path", ["./s.parquet", "../s.parquet", "sales.2024.01.parquet", '../a"b.c.json'])
def test_a_path_may_hold_any_dots(db, tmp_path, monkeypatch, path):
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    db.execute(f"copy sales to '{path}'")
    checks = f"from csrl_checks(?, {KEYS}, {COLUMNS})"
    assert rows(db, checks, path) == rows(db, checks, "sales") != []


def test_a_csv_file_keeps_keys_apart_that_look_like_one_number(db, tmp_path):
    path = str(tmp_path / "sales.csv")
    db.sql("select ['1.1', '1.10'][sku - 6] as sku, day, units from sales where store = 'north'").write_csv(path)
    query = f"select distinct sku from csrl_forecast(?, item_col := 'sku', {QUICK}) order by all"
    assert rows(db, query, path) == [("1.1",), ("1.10",)]


def test_a_name_matches_a_column_whatever_its_case_and_spacing(db):
    db.execute('create view spaced as select * rename (units as " Units\nsold") from sales')
    spaced = FORECAST.replace("'sales'", "'spaced'").replace("'units'", "'units sold'")
    assert rows(db, f"from {spaced}") == near(rows(db, f"from {FORECAST}"))


def test_keys_come_back_with_their_own_values_and_types(db):
    db.execute("""
        create type side as enum ('north', 'south');
        create table typed as
        select
            store::side as "Side ""A"" of it's", sku::hugeint << 70 as huge, (sku / 4)::decimal(6, 2) as size,
            sku / 3 as share, md5(store)::uuid as id, timestamp '2020-01-01 10:30' as opened, sku = 7 as fresh,
            ['a', 'a '][sku - 6] as padded, store as method, day, units
        from sales
    """)
    keys = db.sql("select distinct * exclude (day, units) from typed order by all")
    found = db.sql(f"from csrl_totals('typed', item_col := ?, {QUICK})", params=[keys.columns])
    assert found.columns[:9] == [*keys.columns[:8], "item_method"]
    assert found.types[:9] == keys.types
    assert [row[:9] for row in found.fetchall()] == keys.fetchall()


def test_it_joins_and_fills_a_table_with_one_run_and_leaves_nothing_else(db, caplog):
    caplog.set_level(logging.INFO, "csrl_duck")
    objects = (
        "select table_name from information_schema.tables union all select database_name from duckdb_databases() "
        "union all select function_name from duckdb_functions() order by all"
    )
    before = rows(db, objects)
    csrl_duck.register(db)
    db.execute(f"create table plan as select category, quantity from {FORECAST} join items using (sku)")
    assert caplog.messages.count("Reading the data") == 1
    assert "warning" not in caplog.text
    assert rows(db, "select category, count(*) from plan group by all order by all") == [("bread", 6), ("milk", 6)]
    assert rows(db, objects) == sorted([*before, ("plan",)])


def test_a_cursor_can_register_after_another_has_closed(db):
    for _ in range(2):
        with db.cursor() as cursor:
            csrl_duck.register(cursor)
            assert rows(cursor, f"select finding from csrl_checks('sales', {KEYS}, {COLUMNS})")


def test_costs_as_numbers_a_service_level_or_a_table_are_the_same(db):
    db.execute("create table own as select sku, 2 as waste, 8 as margin from items")

    def quantities(costs):
        call = f"csrl_forecast('sales', {KEYS}, {COLUMNS}, method := 'recent_quantile', {costs})"
        return [quantity for (quantity,) in rows(db, f"select quantity from {call}")]

    numbers = quantities("over_cost := 1, under_cost := 4")
    assert quantities("service_level := 0.8") == numbers
    assert quantities("costs := 'own', over_cost := 'waste', under_cost := 'margin'") == numbers


def test_settings_reach_other_tables_and_as_of_moves_the_origin(db):
    db.execute("create table range as from (values ('north', 9, date '2024-03-02')) range(store, sku, launch)")
    settings = "{'items': {'source': 'range', 'launch': 'launch'}}"
    call = f"csrl_forecast('sales', {KEYS}, {QUICK}, as_of := date '2024-03-01', settings := {settings})"
    assert rows(db, f"select min(date), max(sku) from {call}") == [(date(2024, 3, 2), 9)]


def test_a_forgotten_key_is_refused_unless_the_rows_are_meant_to_add_up(db, caplog):
    call = f"('sales', item_col := 'sku', {QUICK}"
    with pytest.raises(duckdb.Error, match=r"400 rows .* items 7, 8\. .* every key in item_col.* set sum_rows"):
        rows(db, f"from csrl_totals{call})")
    db.execute("create view summed as select sku, day, sum(units) as units from sales group by all")
    expected = rows(db, f"from csrl_totals{call.replace('sales', 'summed')})")
    assert rows(db, f"from csrl_totals{call}, sum_rows := true)") == near(expected)
    assert "warning" not in caplog.text
    assert rows(db, f"select count from csrl_checks{call}) where severity = 'warning'") == [(400,)]


def test_warnings_are_logged(db, caplog):
    db.execute("create view bread as from items where sku = 7")
    rows(db, f"from csrl_checks('sales', {KEYS}, {COLUMNS}, items := 'bread', attribute_cols := 'category')")
    assert "Items missing from the items table (2)" in caplog.text


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (f"'sales', item_col := ['stor', 'sku'], {QUICK}", '"stor".*"store"'),
        (f"'sales', {KEYS}, known_cols := 'prommo', {QUICK}", "'prommo'.*Did you mean 'promo'"),
        (f"'salse', {KEYS}, {QUICK}", 'salse.*Did you mean "sales"'),
        (f"'sales', {KEYS}, {COLUMNS}, costs := 'costs', over_cost := 'over_cst', under_cost := 1", "'over_cost'"),
        (f"'sales', {KEYS}, {QUICK}, settings := {{'model': {{'sed': 1}}}}", "'sed'. Did you mean 'seed'"),
        (f"'sales', {KEYS}, {QUICK}, learner := 'forrest'", ": learner = 'forrest'.*'forest'"),
        (f"'sales', {KEYS}, {QUICK}, as_of := 'soon'", "as_of: 'soon' is not a date"),
        (f"'sales', {KEYS}, {QUICK}, settings := {{'items': {{'query': 'from items'}}}}", "Prepare it in a CTE"),
        (f"'sales', {KEYS}, {QUICK}, settings := 3", "settings takes sections"),
        (f"'sales', {KEYS}", "date_col is required.*horizon is required"),
        (f"'nothing', {KEYS}, {QUICK}", "no row has a date"),
        (f"'sales', {KEYS}, {COLUMNS}, over_cost := 1", "Give both over_cost and under_cost"),
        (f"'sales', {KEYS}, {QUICK}, service_level := 0.9", "or service_level, not both"),
        (f"'sales', {KEYS}, {QUICK}, as_of := '2030-01-01'", ": as_of 2030-01-01"),
        (f"'sales.xlsx', {KEYS}, {QUICK}", "cannot read a workbook"),
        ("null", "sales must name a table"),
    ],
)
def test_mistakes_are_named(db, call, message):
    with pytest.raises(duckdb.Error) as raised:
        rows(db, f"with nothing as (from sales where false) from csrl_forecast({call})")
    assert re.search(message, str(raised.value), re.DOTALL)
    assert "Python" not in str(raised.value)


def test_a_mistyped_argument_is_named_with_the_nearest():
    sound = f"select struct_pack(mine := 1) from {FORECAST[:-1]}, country := 'a := b', /* c := 1 */ seed := f(d := 1))"
    refuse_unknown_arguments(sound)
    with pytest.raises(csrl_duck.InputError, match=r"no argument 'horizn'. Did you mean 'horizon'"):
        refuse_unknown_arguments(sound.replace("horizon", "horizn"))
