"""Folders such as store=007 add columns, but only below the project, and never in place of a file's own."""

from datetime import date

import duckdb
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
import pytest

import csrl_duck
from tests.sources.reading import Folder

DAY = date(2024, 1, 31)
ROWS = {"sku": ["a", "b"], "day": [DAY, DAY], "units": [1.0, 2.0]}
FACTS = [("a", DAY, 1.0), ("b", DAY, 2.0)]


def write(file, columns):
    file.parent.mkdir(parents=True, exist_ok=True)
    (pq.write_table if file.suffix == ".parquet" else pyarrow.csv.write_csv)(pa.table(columns), file)


@pytest.mark.parametrize("above", ["day=2026-12-30", "SKU=all"])
@pytest.mark.parametrize("name", ["sales.parquet", "*.parquet", "sales.csv"])
def test_a_folder_above_the_project_replaces_no_column(tmp_path, work, above, name):
    project = Folder(tmp_path / above / "shop", work)
    write(project.path / name.replace("*", "sales"), ROWS)
    assert project.read(name) == project.read(str(project.path / name)) == FACTS
    assert project.read(query=f"from '{name}'") == FACTS


@pytest.mark.parametrize("source", ["sales.parquet", "../shop/sales.parquet", "{}/sales.parquet"])
def test_a_folder_above_the_project_adds_no_column(tmp_path, work, source):
    project = Folder(tmp_path / "sku=all" / "shop", work)
    write(project.path / "sales.parquet", {"day": [DAY], "units": [1.0]})
    assert "no column 'sku'" in project.refusal(source.format(project.path))


def test_the_sources_own_folders_add_the_columns_that_its_files_lack(tmp_path, work):
    project = Folder(tmp_path / "sku=all", work)
    for sku in ("007", "a%2Fb"):
        write(project.path / f"day=2026-12-30/sku={sku}/part.parquet", {"day": [DAY], "units": [1.0]})
    assert project.read("**/*.parquet") == [("007", DAY, 1.0), ("a/b", DAY, 1.0)]


@pytest.mark.parametrize("ending", ["parquet", "csv"])
def test_sql_functions_take_partitions_in_the_same_way(tmp_path, ending):
    for sku, units in [("007", 10.0), ("7", 20.0)]:
        sales = {"day": [date(2024, 1, n) for n in range(1, 29)], "units": [units] * 28}
        write(tmp_path / f"day=2026-12-30/sku={sku}/part.{ending}", sales)
    with duckdb.connect() as db:
        csrl_duck.register(db)
        found = db.sql(f"""
            select sku, date, round(quantity) from csrl_forecast(
                '{tmp_path}/*/*/*.{ending}', item_col := 'sku', date_col := 'day', demand_col := 'units',
                horizon := 1, method := 'recent_quantile'
            )
        """).fetchall()
    assert found == [("007", date(2024, 1, 29), 10), ("7", date(2024, 1, 29), 20)]


def test_a_feature_table_keeps_its_own_keys(tmp_path):
    file = tmp_path / "sku=all/features.parquet"
    write(file, {"sku": ["a", "b"] * 30, "x": list(range(60)), "units": [float(n) for n in range(60)]})
    with duckdb.connect() as db:
        csrl_duck.register(db)
        arguments = "target_col := 'units', item_col := 'sku', over_cost := 1, under_cost := 1"
        found = db.sql(f"select sku from csrl_fit('{file}', {arguments})")
        assert sorted(found.fetchall()) == [("a",), ("b",)]
