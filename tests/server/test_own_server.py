"""What a publish gives the user's own PostgreSQL: the what-ifs always, and the functions if asked."""

import tempfile
from pathlib import Path
from secrets import token_hex

import duckdb
import psycopg
import pytest

from csrl_duck.server.cluster import python_of_server
from tests.postgres_server import postgres_url  # noqa: F401
from tests.server.served import QUICK, load_sales, require_plpython
from tests.shell.project import csrl, write_project
from warehouse.superset.__main__ import DESIGN
from warehouse.superset.published import read_published

CALLS = [
    "what_if()",
    "what_if(over_factor := 2, under_cost := 11)",
    "what_if(service_level := 0.97)",
    "what_if_totals(under_factor := 3, periods := 2)",
]


@pytest.fixture
def database(postgres_url):  # noqa: F811
    """Its address as a superuser, and as its owner, who is none."""
    name = f"shop_{token_hex(4)}"
    with psycopg.connect(postgres_url, autocommit=True) as connection:
        connection.execute(f"create role {name} login")
        connection.execute(f"create database {name} owner {name}")
    url = f"{postgres_url.rpartition('/')[0]}/{name}"
    return url, url.replace("postgres@", f"{name}@")


def run(folder, command, url, *settings):
    return csrl(folder, command, *(f"--set={setting}" for setting in (f"publish.postgres={url}", *settings)))


def roughly(value):
    return pytest.approx(value, rel=1e-5) if isinstance(value, float) else value


def assert_same(folder, url, calls):
    with duckdb.connect(folder / "warehouse.duckdb", read_only=True) as db, psycopg.connect(url) as connection:
        for call in calls:
            ours, theirs = db.sql(f"select * from csrl.{call}"), connection.execute(f"select * from csrl.{call}")
            assert [column.name for column in theirs.description] == ours.columns
            expected, found = sorted(ours.fetchall()), sorted(theirs.fetchall())
            assert expected and found == [tuple(map(roughly, row)) for row in expected]


@pytest.mark.parametrize(
    "loss", [[], ["loss=qqc"], ["loss=smooth_l1", "score=llc"], ["loss=power", "s=0.8", "t=1.5"], ["loss=nc"]], ids=str
)
def test_the_what_ifs_on_costs_are_those_of_duckdb(tmp_path, database, loss):
    done = run(
        write_project(tmp_path), "run", database[1], *(f"model.{key}" for key in ["method=recent_quantile", *loss])
    )
    assert done.code == 0, done.err
    assert_same(tmp_path, database[1], CALLS)


def test_so_is_the_what_if_on_prices_and_no_extension_is_needed(project, database):
    assert run(project, "publish", database[1]).code == 0
    some = "item_keys := array['tea0', 'jam1'], first_date := '2024-07-03', last_date := '2024-07-05'"
    assert_same(project, database[1], ["what_if_price(factor := 0.9)", f"what_if_price(factor := 1.3, {some})", *CALLS])
    with psycopg.connect(database[1], autocommit=True) as connection:
        assert connection.execute("select extname::text from pg_extension").fetchall() == [("plpgsql",)]
        assert connection.execute("select to_regclass('csrl.model')").fetchall() == [(None,)]
        with pytest.raises(psycopg.errors.InvalidParameterValue, match="under_cost is -1"):
            connection.execute("select * from csrl.what_if(under_cost := -1)")
        connection.execute("create view cheaper as select * from csrl.what_if_price(0.9)")
        assert run(project, "publish", database[1]).code == 0
        assert connection.execute("select count(*) from cheaper").fetchall() == [(6 * 14,)]


def test_the_dashboard_has_revenue_and_other_prices(project, database):
    assert run(project, "publish", database[1]).code == 0
    charts = [chart for row in DESIGN["rows"] for chart in row["charts"] if "needs" in chart]
    datasets = read_published(database[1], "csrl", charts).datasets
    with psycopg.connect(database[1]) as connection:
        for chart in charts:
            totals = f"select {', '.join(chart['metrics'].values())} from ({datasets[chart['dataset']].sql}) as rows"
            assert all(connection.execute(totals).fetchone()), chart["title"]
        shown = f"select sum(more_margin) from ({datasets['other_prices'].sql}) as rows where change = -10"
        asked = "select sum(margin - margin_today) from csrl.what_if_price(0.9)"
        assert connection.execute(shown).fetchone() == pytest.approx(connection.execute(asked).fetchone())


def test_a_view_on_a_what_if_does_not_hold_back_the_results(tmp_path, database):
    settings = ["model.method=recent_quantile"]
    assert run(write_project(tmp_path), "run", database[1], *settings).code == 0
    with psycopg.connect(database[1], autocommit=True) as connection:
        connection.execute("create view mine as select * from csrl.what_if()")
        settings += ["sales.item=store", "sales.sum_rows=true"]
        done = csrl(
            tmp_path, "run", "--force", *(f"--set={each}" for each in (f"publish.postgres={database[1]}", *settings))
        )
        assert done.code == 1 and "view mine depends on" in done.err
        assert connection.execute("select count(*) from csrl.items").fetchall() == [(2,)]


def test_a_users_function_of_the_same_name_stays(project, database):
    with psycopg.connect(database[1], autocommit=True) as connection:
        connection.execute("create schema csrl; create function csrl.what_if() returns integer return 7")
        done = run(project, "publish", database[1])
        assert done.code == 0 and "csrl.what_if is not csrl's to replace" in done.err
        assert connection.execute("select csrl.what_if(), count(*) from csrl.items").fetchall() == [(7, 6)]


def test_a_superuser_installs_the_functions_and_takes_them_out_again(project, database):
    require_plpython()
    superuser, owner = database
    with tempfile.TemporaryDirectory() as folder, psycopg.connect(superuser, autocommit=True) as connection:
        Path(folder).chmod(0o755)
        wanted = ["publish.functions=true", f"publish.python={python_of_server(Path(folder))}"]
        refused = run(project, "publish", owner, *wanted)
        assert refused.code == 1 and "only a superuser" in refused.err
        assert connection.execute("select count(*) from csrl.items").fetchall() == [(6,)]
        assert "cannot run /absent" in run(project, "publish", superuser, wanted[0], "publish.python=/absent").err

        assert run(project, "publish", superuser, *wanted).code == 0
        load_sales(connection)
        assert connection.execute(f"select count(*) from csrl.csrl_forecast('sales', {QUICK})").fetchall() == [(18,)]
        assert run(project, "publish", superuser).code == 0
        assert connection.execute("select count(*) from pg_proc where proname ~ 'csrl|call_python'").fetchall() == [
            (0,)
        ]
