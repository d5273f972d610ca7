import csv
import subprocess
import sys
from pathlib import Path

import duckdb
import openpyxl
import pytest

from csrl_duck.commands.job import republish
from csrl_duck.errors import CsrlError, InputError
from csrl_duck.publish import xlsx
from tests.warehouse.shop import WHOLE, Shop, whole_run


def latest(folder):
    return folder / (folder / "latest.txt").read_text().strip()


def test_exports_hold_the_results_and_no_formula(tmp_path, monkeypatch):
    monkeypatch.setattr(xlsx, "ROWS_PER_SHEET", 5)
    shop = Shop(tmp_path, publish__csv="csv", publish__xlsx="plan.xlsx", publish__parquet="parquet")
    shop.items = [{"=name": name, "ean": 10**17 + 1} for name in ("=1+1", "@SUM(A1)", "-5")]
    shop.night(30)
    forecasts = shop.rows("from csrl.forecasts order by all")

    assert (
        duckdb.read_parquet(str(latest(tmp_path / "parquet") / "forecasts.parquet")).order("2, 4").fetchall()
        == forecasts
    )
    with (latest(tmp_path / "csv") / "totals.csv").open() as file:
        assert {row[1] for row in csv.reader(file)} == {"'=name", "'=1+1", "'@SUM(A1)", "-5"}
    book = openpyxl.load_workbook(tmp_path / "plan.xlsx")
    assert not [cell for sheet in book for row in sheet.rows for cell in row if cell.data_type == "f"]
    written = [row for name in ("forecasts", "forecasts 2") for row in list(book[name].values)[1:]]
    assert [(row[1], row[2], row[3].date(), row[5]) for row in written] == [
        (row[1], str(row[2]), row[3], row[5]) for row in forecasts
    ]

    republish(shop.config())
    monkeypatch.undo()
    book.properties.created = book.properties.created.replace(year=2020)
    book.save(tmp_path / "plan.xlsx")
    with pytest.raises(CsrlError, match=r"plan\.xlsx.*changed since"):
        republish(shop.config(publish__tables="totals"))


def test_each_run_gets_a_new_folder_and_old_ones_go(tmp_path):
    shop = Shop(tmp_path, publish__parquet="out", publish__keep_exports=2, publish__tables="totals")
    folders = []
    for last in (30, 31, 32):
        shop.night(last)
        folders.append(latest(tmp_path / "out"))
        (folders[0] / "notes.txt").touch()
    assert [sorted(file.name for file in folder.iterdir()) for folder in folders] == [
        ["notes.txt"],
        ["totals.parquet"],
        ["totals.parquet"],
    ]


def test_a_failed_publish_spares_the_users_files_and_can_be_repeated(tmp_path):
    shop = Shop(tmp_path, publish__snapshot="bi.duckdb", publish__xlsx="plan.xlsx", publish__csv="csv")
    shop.execute("create table mine as select 1", "bi.duckdb")
    shop.execute("create schema csrl; create table csrl.secret as select 1; create table salaries as select 1")
    (tmp_path / "plan.xlsx").write_text("mine")
    with pytest.raises(CsrlError, match=r"(?s)publish\.snapshot.*publish\.xlsx.*`csrl publish`"):
        shop.night(30)
    assert shop.rows("from mine", "bi.duckdb") == [(1,)]
    assert (tmp_path / "plan.xlsx").read_text() == "mine"
    assert (latest(tmp_path / "csv") / "forecasts.csv").exists()
    assert shop.rows("select command, status from csrl.runs order by run_id") == [
        ("run", "finished"),
        ("publish", "failed"),
    ]

    for name in ("bi.duckdb", "plan.xlsx", "sales.parquet"):
        (tmp_path / name).unlink()
    republish(shop.config())
    assert whole_run(shop.rows(WHOLE, "bi.duckdb")) == 1
    assert not {"secret", "salaries"} & set(shop.column("select table_name from duckdb_tables()", "bi.duckdb"))

    shop.settings = {"publish__snapshot": "bi.duckdb"}
    with pytest.raises(InputError, match="published snapshot"):
        republish(shop.config(database="bi.duckdb"))
    shop.execute("create view csrl.added as select 1", "bi.duckdb")
    for target in ("bi.duckdb", "warehouse.duckdb"):
        with pytest.raises(CsrlError, match="not made by csrl"):
            republish(shop.config(publish__snapshot=target))


def test_another_projects_files_are_refused_until_it_takes_them_over(shop, monkeypatch):
    targets = {"snapshot": "bi.duckdb", "parquet": "parquet", "csv": "csv", "xlsx": "plan.xlsx"}
    shop.settings = {f"publish__{name}": path for name, path in targets.items()} | {"publish__tables": "totals"}
    republish(shop.config())
    pointers = ("bi.duckdb", "plan.xlsx", "parquet/latest.txt", "csv/latest.txt")
    before = [(shop.folder / name).read_bytes() for name in pointers]

    shop.settings["database"] = "other.duckdb"
    with pytest.raises(CsrlError) as refusal:
        shop.night(31)
    assert str(refusal.value).count("CSRL_TAKE_OVER=1 csrl publish") == len(targets)
    assert [(shop.folder / name).read_bytes() for name in pointers] == before

    with monkeypatch.context() as once:
        once.setenv("CSRL_TAKE_OVER", "1")
        republish(shop.config())
    republish(shop.config())
    assert shop.rows("from csrl.totals order by all", "bi.duckdb") == shop.rows("from csrl.totals order by all")


def test_a_long_lived_reader_keeps_its_run_until_it_reconnects(tmp_path, holder):
    shop = Shop(tmp_path, publish__snapshot="bi.duckdb")
    shop.night(30)
    with duckdb.connect(str(tmp_path / "bi.duckdb"), read_only=True) as reader:
        shop.night(31)
        assert whole_run(reader.execute(WHOLE).fetchall()) == 1
    assert whole_run(shop.rows(WHOLE, "bi.duckdb")) == 2

    holder(tmp_path / "bi.duckdb", read_only=False)
    shop.night(32)
    assert whole_run(shop.rows(WHOLE, "bi.duckdb")) == 3


def test_a_polling_reader_sees_only_whole_runs(tmp_path, postgres):
    shop = Shop(tmp_path, publish__snapshot="bi.duckdb", publish__postgres=postgres)
    shop.night(30)
    command = [sys.executable, Path(__file__).with_name("poller.py"), tmp_path / "bi.duckdb", postgres, WHOLE]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as poller:
        for run_id in (1, 2, 3):
            if run_id > 1:
                shop.night(29 + run_id)
            while (seen := poller.stdout.readline().split()) != [str(run_id)] * 2:
                assert seen, "the reader met half a run"
                assert set(seen) <= {str(run_id - 1), str(run_id)}
    assert poller.returncode == 0
