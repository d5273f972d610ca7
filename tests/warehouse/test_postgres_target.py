import subprocess

import pytest

from csrl_duck.errors import CsrlError, InputError
from csrl_duck.pipeline.job import republish
from tests.warehouse.shop import Shop


def psql(url, sql):
    done = subprocess.run(["psql", url, "-XAtq", "-v", "ON_ERROR_STOP=1", "-c", sql], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def test_results_read_correctly_through_psql_and_sqlalchemy(tmp_path, postgres):
    import sqlalchemy

    shop = Shop(tmp_path, publish__postgres=postgres, publish__snapshot="bi.duckdb")
    shop.night(30)
    psql(postgres, "create view mine as select sku, date, quantity from csrl.forecasts")
    shop.night(31)

    rows = shop.rows("select sku, date, quantity from csrl.forecasts order by all")
    assert psql(postgres, "select * from mine order by 1, 2") == [
        f"{sku}|{date}|{units:g}" for sku, date, units in rows
    ]
    assert "minimises expected cost" in psql(postgres, "select obj_description('csrl.forecasts'::regclass)")[0]
    engines = [
        sqlalchemy.create_engine(postgres.replace("postgresql:", "postgresql+psycopg:")),
        sqlalchemy.create_engine(f"duckdb:///{tmp_path}/bi.duckdb", connect_args={"read_only": True}),
    ]
    for engine in engines:
        with engine.connect() as connection:
            for table in ("forecasts", "distributions", "costs", "runs", "items"):
                query = f"select * from csrl.{table} order by 1, 2, 3"
                assert list(map(tuple, connection.execute(sqlalchemy.text(query)))) == shop.rows(query)
        engine.dispose()


def test_a_failure_keeps_the_earlier_results_and_the_users_objects(tmp_path, postgres):
    shop = Shop(tmp_path, publish__postgres=postgres, publish__tables=["forecasts", "totals"])
    psql(postgres, "create schema csrl; create table csrl.items as select 7 as mine")
    shop.night(30)
    with pytest.raises(CsrlError, match="has items, which csrl did not make"):
        republish(shop.config(publish__tables=["items"]))

    psql(postgres, "create view mine as select sku from csrl.totals")
    shop.items = [{"sku": sku} for sku in ("a", "b", "c")]
    with pytest.raises(CsrlError, match=r"kept the earlier results.*view"):
        shop.night(31)
    assert psql(postgres, "select distinct run_id, min(sku) over () from csrl.forecasts") == ["1|10"]

    psql(postgres, "drop view mine")
    republish(shop.config(publish__tables=["totals"]))
    assert psql(postgres, "select sku from csrl.totals order by 1") == ["a", "b", "c"]
    assert psql(postgres, "select (select count(*) from csrl.forecasts), mine from csrl.items") == ["0|7"]


def test_a_password_in_the_address_is_refused_unrepeated(shop):
    with pytest.raises(InputError, match="PGPASSWORD") as refusal:
        shop.config(publish__postgres="postgresql://bi:hunter2@127.0.0.1/bi")
    assert "hunter2" not in str(refusal.value)
