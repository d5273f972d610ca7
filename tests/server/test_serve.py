"""`csrl serve`, through real clients."""

import json
import os
import shutil
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from pathlib import Path

import duckdb
import polars as pl
import psycopg
import pytest
from psycopg import errors

import csrl_duck
from csrl_duck.server.caller import CALLS_AT_ONCE
from csrl_duck.server.signatures import FORECASTING
from tests.planning import shop
from tests.server.served import COLUMNS, QUICK, Served, load_sales, require, wait_until
from tests.shell.project import COMMAND, csrl

LONG_CALL = f"select count(*) from csrl_backtest('sales', {COLUMNS}, origins := 100, spacing := 1)"


@pytest.fixture(scope="module")
def analyst(served):
    with served.analyst() as connection:
        load_sales(connection)
        connection.execute("create table shelves as select distinct sku, 50 as on_hand, 2.5 as dear from sales")
        yield connection


@pytest.fixture(scope="module")
def duck(project):
    with duckdb.connect() as db:
        db.read_parquet(str(project / "sales.parquet")).create("sales")
        db.execute("create table shelves as select distinct sku, 50 as on_hand, 2.5 as dear from sales")
        csrl_duck.register(db)
        yield db


def rows(connection, query, *parameters):
    return connection.execute(query, parameters or None).fetchall()


def test_it_has_every_forecasting_function(analyst):
    found = rows(analyst, "select distinct proname::text from pg_proc where starts_with(proname, 'csrl_')")
    assert {name for (name,) in found} == set(FORECASTING)


@pytest.mark.parametrize(
    "call",
    [
        f"csrl_forecast('sales', {QUICK}, service_level := 0.8, price_col := 'price', as_of := '2024-06-20')",
        f"csrl_orders('sales', {QUICK}, stock := 'shelves', lead_time := 2, service_level := 0.9)",
        f"csrl_accuracy('sales', {QUICK}, origins := 2, known_cols := array['promo'])",
    ],
)
def test_a_function_answers_as_it_does_in_duckdb(analyst, duck, call):
    expected = duck.sql(f"select * exclude (sku) from {call}").pl()
    found = analyst.execute(f"select * from {call}")
    assert [column.name for column in found.description] == ["keys", *expected.columns]
    assert sorted((row[1:] for row in found), key=repr) == sorted(expected.rows(), key=repr) != []


def test_the_nightly_model_gives_the_nightly_forecasts(analyst):
    columns = "item_key, date, quantity, expected, revenue"
    nightly = rows(analyst, f"select {columns} from csrl.forecasts order by 1, 2")
    assert rows(analyst, f"select {columns} from csrl_forecast('sales', model_table := 'csrl.model')") == nightly != []


def test_a_model_is_trained_stored_and_used_with_bound_parameters(analyst):
    analyst.execute(
        f"create table trained as select * from csrl_train('sales', {COLUMNS}, price_col := 'price', method := 'prior')"
    )
    query = """
        select keys ->> 'sku', origin, expected_change
        from csrl_scenarios(%s, model_table := %s, item_col := %s::text[], horizon := %s, as_of := %s,
            costs := 'shelves', over_cost := %s, under_cost_col := 'dear', scenarios := %s)
    """
    cut = json.dumps({"cut": {"set": {"price": "price * 0.9"}, "where": "sku = 'tea0'"}})
    found = rows(analyst, query, "sales", "trained", ["sku"], 2, date(2024, 6, 30), 1.0, cut)
    assert [(origin, change > 0) for sku, origin, change in found if sku == "tea0"] == [(date(2024, 6, 30), True)] * 2


def test_awkward_names_and_types_arrive_as_they_are(analyst):
    analyst.execute(
        """
        create domain amount as real;
        create table "It's; odd" as
        select E'a "b"\\n\\\\ é' as "Key; 1", 12345678901234567890::numeric(20) as big,
            day + time '23:30' at time zone 'UTC' as "when",
            4::amount as "units %", '{"a":\n1}'::json as spare
        from sales where sku = 'tea0' and units is not null
    """.replace("%", "%%"),
        (),
    )
    call = (
        """csrl_forecast('"It''s; odd"', array['Key; 1', 'big'], 'when', 'units %%', 1, method := 'recent_quantile')"""
    )
    found = analyst.execute(f"select keys, date, quantity from {call}", ()).fetchall()
    assert found == [({"Key; 1": 'a "b"\n\\ é', "big": "12345678901234567890"}, date(2024, 7, 1), 4)]


def test_psql_gets_rows_warnings_and_plain_errors(served, analyst):
    def psql(query):
        environment = os.environ | {"PGPASSFILE": str(served.passfile)}
        return subprocess.run(["psql", served.url, "-XAtc", query], env=environment, capture_output=True, text=True)

    done = psql(f"select count(*) from csrl_orders('sales', {QUICK}, on_hand := 0)")
    assert done.stdout == "6\n" and "WARNING:  The orders count from a date that has passed" in done.stderr
    said = psql(f"select * from csrl_forecast('sales', {QUICK.replace('units', 'unit')})").stderr
    assert "has no column 'unit'. Did you mean 'units'?" in said and "Traceback" not in said


def test_odbc(served, analyst):
    require(shutil.which("isql"), "unixodbc and odbc-postgresql")
    login = f"Database=postgres;Uid=analyst;Pwd={served.password}"
    place = f"Driver=PostgreSQL Unicode;Server=127.0.0.1;Port={served.port};{login}"
    queries = [
        f"select sum(quantity)::integer from {each}"
        for each in (f"csrl_totals('sales', {QUICK})", "what_if_price(0.9)")
    ]
    said = subprocess.check_output(["isql", "-b", "-d,", "-k", place], input="\n".join(queries) + "\n", text=True)
    assert said.split() == [str(rows(analyst, query)[0][0]) for query in queries]


def test_a_caller_reads_only_what_their_role_may(served, analyst):
    with served.admin() as admin:
        load_sales(admin, "secret")
        with pytest.raises(errors.InsufficientPrivilege, match=r"^permission denied for table secret"):
            rows(analyst, f"select * from csrl_forecast('secret', {QUICK})")
        admin.execute("""
            grant select (sku, day, units) on secret to analyst;
            alter table secret enable row level security;
            create policy tea on secret to analyst using (sku = 'tea1')
        """)
    assert rows(analyst, f"select item_key from csrl_totals('secret', {QUICK})") == [("tea1",)]
    with pytest.raises(errors.InvalidParameterValue, match="no column 'price'"):
        rows(analyst, f"select * from csrl_forecast('secret', {QUICK}, price_col := 'price')")
    with pytest.raises(errors.InsufficientPrivilege):
        analyst.execute("delete from csrl.forecasts")


def test_a_caller_cannot_name_a_file(project, analyst):
    file, columns = (
        str(project / "sales.parquet"),
        {"item_col": "sku", "date_col": "day", "demand_col": "units", "horizon": 1},
    )
    reading = {"cut": {"set": {"price": f"(select max(price) from '{file}')"}}}
    for function, arguments, tables, message in [
        ("forecast", {"sales": file}, {}, "no argument 'sales'"),
        ("forecast", {}, {"sales": file}, "does not exist"),
        ("forecast", {"settings": {"forecast": {"calendar": file}}}, {"sales": "sales"}, "no argument 'settings'"),
        ("forecast", {"pretrained": file}, {"sales": "sales"}, "no argument 'pretrained'"),
        ("scenarios", {"scenarios": reading, "price_col": "price"}, {"sales": "sales"}, "uses a subquery"),
    ]:
        with pytest.raises(psycopg.Error, match=message):
            rows(
                analyst,
                "select call_csrl(%s, %s, %s)",
                f"csrl_{function}",
                json.dumps(columns | arguments),
                json.dumps(tables),
            )


@pytest.mark.parametrize("stop", ["cancel", "terminate"])
def test_a_call_can_be_stopped_and_leaves_no_process(served, analyst, stop):
    with served.analyst() as other, ThreadPoolExecutor() as threads:
        backend, call = other.info.backend_pid, threads.submit(rows, other, LONG_CALL)
        wait_until(served.workers)
        [worker] = served.workers()
        folder = Path(f"/proc/{worker}/cwd")
        wait_until(lambda: "csrl-call-" in folder.readlink().name and any(folder.iterdir()))
        scratch = folder.readlink()
        rows(analyst, f"select pg_{stop}_backend(%s)", backend)
        assert isinstance(call.exception(20), errors.QueryCanceled if stop == "cancel" else psycopg.OperationalError)
    wait_until(lambda: not scratch.exists() and not served.workers())


def test_calls_past_the_limit_wait_their_turn(served, analyst):
    connections = [served.analyst() for _ in range(CALLS_AT_ONCE)]
    with ThreadPoolExecutor(CALLS_AT_ONCE + 1) as threads:
        for connection in connections:
            threads.submit(rows, connection, LONG_CALL)
        wait_until(lambda: len(served.workers()) == CALLS_AT_ONCE)
        waiting = threads.submit(rows, analyst, f"select count(*) from csrl_totals('sales', {QUICK})")
        try:
            with pytest.raises(AssertionError):
                wait_until(lambda: len(served.workers()) > CALLS_AT_ONCE or waiting.done(), seconds=2)
        finally:
            for connection in connections:
                connection.cancel()
        assert waiting.result(60) == [(6,)]
    for connection in connections:
        connection.close()


def test_it_listens_on_loopback_and_wants_the_password(served, analyst):
    with served.admin() as admin:
        assert rows(admin, "show listen_addresses") == [("127.0.0.1",)]
        assert rows(admin, "select rolsuper from pg_roles where rolname = 'analyst'") == [(False,)]
    assert len(served.password) == 32 and served.password not in served.said
    assert served.passfile.stat().st_mode & 0o077 == 0
    for login in ({"password": "guess"}, {"user": "csrl", "password": served.password}):
        with pytest.raises(psycopg.OperationalError, match=r"authentication failed|rejects connection"):
            served.analyst(**login)


def test_readers_and_calls_go_on_while_a_nightly_run_is_published(project, served, analyst):
    whole = """
        select origin, (select count(*) from csrl.forecasts where date = origin + step),
            (select min(csrl_origin) from csrl.model)
        from csrl.runs where is_current
    """
    pl.DataFrame(shop.sales(last=1)).write_parquet(project / "sales.parquet")
    seen = set()
    with (
        subprocess.Popen([*COMMAND, "run", "--refresh"], cwd=project) as nightly,
        ThreadPoolExecutor() as threads,
        served.analyst() as other,
    ):
        call = threads.submit(rows, other, f"select count(*) from csrl_forecast('sales', {QUICK})")
        wait_until(lambda: seen.update(rows(analyst, whole)) or len(seen) > 1, seconds=120)
        assert call.result() == [(18,)]
    assert nightly.returncode == 0
    assert seen == {(shop.day(t), 6 * 14, shop.day(t)) for t in (0, 1)}


def test_tls_a_password_of_ones_own_and_a_restart(project, tmp_path):
    certificate, key, password = tmp_path / "server.crt", tmp_path / "server.key", "it's: a \\ secret"
    request = ["-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=shop", "-out", certificate, "-keyout", key]
    subprocess.run(["openssl", "req", *request], check=True, capture_output=True)
    with Served(project, "--certificate", certificate, "--key", key, folder="secure", CSRL_PASSWORD=password) as server:
        with server.analyst(password=password, sslmode="verify-ca", sslrootcert=certificate) as connection:
            connection.execute("create table mine as select 1")
        with pytest.raises(psycopg.OperationalError, match="no encryption"):
            server.analyst(sslmode="disable")
    assert server.process.returncode == 0
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", server.port))
    with (
        Served(project, folder="secure") as server,
        server.analyst(password=password) as typed,
        server.analyst() as filed,
    ):
        assert rows(typed, "table mine") == rows(filed, "table mine") == [(1,)]


def test_what_stops_it_is_named(project, served, monkeypatch):
    assert "needs TLS" in csrl(project, "serve", "--host=0.0.0.0").err
    for options, message in ([f"--port={served.port}", "--folder=second"], "already in use"), ([], "is serving"):
        done = subprocess.run([*COMMAND, "serve", *options], cwd=project, capture_output=True, text=True)
        assert done.returncode and message in done.stderr, done.stderr
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr("csrl_duck.server.cluster.DEBIAN_PROGRAMS", project)
    assert "apt-get install postgresql" in csrl(project, "serve", "--folder=third").err
