import shutil
import subprocess

import pytest

from csrl_duck.commands.job import republish
from csrl_duck.config import load_config
from csrl_duck.errors import BusyError, CsrlError, InputError
from csrl_duck.publish import postgres as target
from tests.warehouse.released import unpack
from tests.warehouse.shop import Shop

SHOWN = "select run_id, count(*) from csrl.forecasts group by 1"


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
        shop.night(31, force=True)
    assert psql(postgres, "select distinct run_id, min(sku) over () from csrl.forecasts") == ["1|10"]

    psql(postgres, "drop view mine")
    republish(shop.config(publish__tables=["totals"]))
    assert psql(postgres, "select sku from csrl.totals order by 1") == ["a", "b", "c"]
    assert psql(postgres, "select (select count(*) from csrl.forecasts), mine from csrl.items") == ["0|7"]


@pytest.fixture
def published(shop, postgres):
    shop.settings = {"publish__postgres": postgres, "publish__tables": ["forecasts", "totals"]}
    republish(shop.config())
    return shop


@pytest.fixture
def released(tmp_path_factory, postgres):
    """Gives the config of a project whose results version 0.1.0 has published."""
    folder = unpack("0.1.0", tmp_path_factory.mktemp("released"))
    subprocess.run(["psql", postgres, "-Xq1", "-v", "ON_ERROR_STOP=1", "-f", folder / "published.sql"], check=True)
    return lambda *settings: load_config(folder / "csrl.toml", [f"publish.postgres={postgres}", *settings])


def test_another_project_or_a_copy_is_refused_until_it_takes_over(published, postgres, tmp_path_factory, monkeypatch):
    copy = Shop(tmp_path_factory.mktemp("copy"), **published.settings)
    shutil.copy(published.database, copy.database)
    with pytest.raises(CsrlError, match=rf"from {published.database}.*postgres_schema.*CSRL_TAKE_OVER=1 csrl publish"):
        copy.night(31)
    assert psql(postgres, SHOWN) == ["1|9"]

    with monkeypatch.context() as once:
        once.setenv("CSRL_TAKE_OVER", "1")
        republish(copy.config())
    republish(copy.config())
    with pytest.raises(CsrlError, match=f"from {copy.database}"):
        republish(published.config(publish__tables="items"))
    copy.database.unlink()
    with pytest.raises(CsrlError, match=r"a run that .* does not have.*rebuilt"):
        copy.night(32)
    assert psql(postgres, SHOWN) == ["2|9"]


def test_archives_and_edited_comments_stay_and_replication_is_no_obstacle(published, postgres):
    psql(
        postgres,
        """create publication everything for all tables;
        create table csrl.items (like csrl.totals including all); insert into csrl.items select * from csrl.totals;
        alter table csrl.forecasts rename to january;
        comment on table csrl.totals is 'Mine.'; comment on column csrl.totals.run_id is 'Mine too.'""",
    )
    published.night(31)
    republish(published.config())
    assert psql(postgres, SHOWN) == ["2|9"]
    assert psql(postgres, SHOWN.replace("forecasts", "january")) == ["1|9"]
    assert psql(postgres, SHOWN.replace("forecasts", "items")) == ["1|3"]
    comments = "select run_id, obj_description(tableoid), col_description(tableoid, 1) from csrl.totals limit 1"
    assert psql(postgres, comments) == ["2|Mine.|Mine too."]


def test_a_schema_restored_from_a_dump_is_still_the_projects(published, postgres):
    dump = subprocess.check_output(["pg_dump", "--schema=csrl", "--clean", postgres])
    subprocess.run(["psql", postgres, "-Xq1", "-v", "ON_ERROR_STOP=1"], input=dump, check=True)
    published.night(31)
    assert psql(postgres, SHOWN) == ["2|9"]


@pytest.mark.parametrize("with_runs", [True, False])
def test_a_schema_that_0_1_0_published_stays_with_its_project(released, shop, postgres, with_runs):
    psql(
        postgres,
        f"""create publication everything for all tables;
        create view mine as select * from csrl.forecasts;
        alter table csrl.orders rename to old_orders;
        comment on table csrl.forecasts is 'Mine.';
        {"" if with_runs else "drop table csrl.runs"}""",
    )
    # Its runs get the numbers that the schema shows, so that those alone cannot tell the two apart.
    shop.execute(
        "insert into csrl_store.runs select r.* replace (n as run_id, false as is_current) "
        "from csrl_store.runs r, range(2, 4) t(n)"
    )
    with pytest.raises(CsrlError, match="from another warehouse"):
        republish(shop.config(publish__postgres=postgres))

    republish(released())
    republish(released('publish.tables=["forecasts", "orders"]'))
    for table, shown in (("mine", "2|16"), ("csrl.orders", "2|4"), ("csrl.old_orders", "2|4")):
        assert psql(postgres, SHOWN.replace("csrl.forecasts", table)) == [shown]


def test_a_reader_holds_nothing_up_and_a_lock_exits_as_busy(published, postgres, monkeypatch):
    import psycopg

    monkeypatch.setattr(target, "_LEAST_WAIT_SECONDS", 0.1)
    with psycopg.connect(postgres) as other:
        other.execute("select from csrl.forecasts")
        republish(published.config())
        other.execute("lock csrl.totals")
        with pytest.raises(BusyError, match=r"(?s)lock timeout.*The results are stored"):
            republish(published.config())


def test_a_password_in_the_address_is_refused_unrepeated(shop):
    with pytest.raises(InputError, match="PGPASSWORD") as refusal:
        shop.config(publish__postgres="postgresql://bi:hunter2@127.0.0.1/bi")
    assert "hunter2" not in str(refusal.value)
