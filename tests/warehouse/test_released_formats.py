import duckdb
import pytest

from tests.shell.project import csrl
from tests.warehouse.released import LAST_NIGHT, sell, unpack

HISTORY_VIEWS = "select 'csrl_history.' || view_name from duckdb_views() where schema_name = 'csrl_history'"
LIVE_COSTS = "(from csrl.costs where kind = 'live')"


def kept_rows(db):
    """What a later run must leave as it is. Each row of csrl.actuals carries the number of the latest run."""
    sources = [name for (name,) in db.execute(HISTORY_VIEWS).fetchall()]
    sources += [LIVE_COSTS, "(select * exclude (run_id) from csrl.actuals)"]
    return {source: db.sql(f"from {source}").to_arrow_table() for source in sources}


@pytest.mark.parametrize("version", ["0.1.0", "0.2.0"])
def test_a_released_warehouse_takes_new_runs_and_keeps_every_row(tmp_path, version):
    warehouse = unpack(version, tmp_path) / "warehouse.duckdb"
    with duckdb.connect(warehouse, read_only=True) as db:
        before = kept_rows(db)
    for name in ("forecasts", "orders", "backtest_summary", "selected_features"):
        assert len(before[f"csrl_history.{name}"])
    assert len(before[LIVE_COSTS])

    # The refresh is first, so that it meets the release's models.
    for night, options in enumerate((["--refresh"], []), LAST_NIGHT + 1):
        sell(tmp_path, night)
        done = csrl(tmp_path, "run", "--workers", 1, *options)
        assert done.code == 0, done.err
        with duckdb.connect(warehouse, read_only=True) as db:
            for source, old in before.items():
                columns = ", ".join(f'"{name}"' for name in old.column_names)
                lost = db.sql(f"from old except all select {columns} from {source}").fetchall()
                assert not lost, source
            shown = db.sql("select distinct run_id from csrl.forecasts join csrl.orders using (run_id)").fetchall()
            assert shown == [(3 + night - LAST_NIGHT,)]


def test_the_orders_of_a_released_warehouse_can_be_issued_before_any_new_run(tmp_path):
    warehouse = unpack("0.2.0", tmp_path) / "warehouse.duckdb"
    with duckdb.connect(warehouse, read_only=True) as db:
        before = kept_rows(db)
        proposed = db.sql("select order_quantity, order_date from csrl.purchase_orders order by all").fetchall()
    done = csrl(tmp_path, "orders")
    assert done.code == 0, done.err
    with duckdb.connect(warehouse, read_only=True) as db:
        issued = db.sql("select issued_quantity, order_date from csrl.order_log order by all").fetchall()
        assert issued == proposed != []
        assert {source: len(rows) for source, rows in kept_rows(db).items() if source in before} == {
            source: len(rows) for source, rows in before.items()
        }
