import duckdb

from tests.shell.project import csrl, write_project


def test_the_steps_are_listed_in_order_and_nothing_is_written(tmp_path):
    (write_project(tmp_path) / "stock.csv").write_text("store,item,held\nit's,0,3\n")
    settings = ("model.method=icpf", "stock.source=stock.csv", "stock.on_hand=held", "stock.lead_time=0")
    done = csrl(tmp_path, "explain", *(f"--set={setting}" for setting in settings))
    steps = [line.split()[0] for line in done.out.splitlines()]
    wanted = [
        "stage/series/series",
        "features/examples",
        "fit/selection/chosen_features",
        "decide/orders",
        "store/landing/results",
    ]
    assert [step for step in steps if step in wanted] == wanted
    assert "fit/selection/cluster_marks" not in steps and "One row per item and future period" in done.out
    assert sorted(file.name for file in tmp_path.iterdir()) == ["csrl.toml", "sales.parquet", "stock.csv"]


def test_a_steps_sql_reproduces_its_work_table(finished):
    before = (finished / "warehouse.duckdb").read_bytes()
    sql = csrl(finished, "explain", "--set", "model.method=recent_quantile", "--step", "sql/predict/totals.sql").out
    with duckdb.connect(finished / "work.duckdb", read_only=True) as db:
        assert sorted(db.execute(sql).fetchall()) == sorted(db.execute("from totals").fetchall()) != []
    assert (finished / "warehouse.duckdb").read_bytes() == before


def test_a_step_needs_no_folder_and_may_be_another_commands(finished):
    assert "order by item, t" in csrl(finished, "explain", "--step", "series").out
    assert (
        "select"
        in csrl(finished, "explain", "--set=model.method=recent_quantile", "--step", "commands/backtest/pairs").out
    )
    assert "as ballot" in csrl(finished, "explain", "--step", "item_splits").out


def test_a_step_that_is_mistyped_or_not_run_is_refused(finished):
    mistyped = csrl(finished, "explain", "--step", "features/exampels")
    assert mistyped.code == 2 and "Did you mean 'features/examples'?" in mistyped.err
    unused = csrl(finished, "explain", "--set", "model.method=recent_quantile", "--step", "fit/selection/item_marks")
    assert unused.code == 2 and "no such step" in unused.err
