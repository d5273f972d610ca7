"""A small project, written from lists of rows."""

from datetime import date, timedelta

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from csrl_duck.config import parse_config


def day(number):
    return date(2023, 1, 2) + timedelta(number)


def steady_sales(days=30, skus="abc"):
    return [{"sku": sku, "day": day(n), "units": 10.0} for sku in skus for n in range(days)]


def project(folder, tables, **sections):
    """Writes each table as NAME.parquet, and returns a config with `sections` merged over the usual ones."""
    for name, rows in tables.items():
        pq.write_table(pa.Table.from_pylist(rows), folder / f"{name}.parquet")
    usual = {
        "sales": {"source": "sales.parquet", "item": "sku", "date": "day", "demand": "units"},
        "costs": {"over": 1, "under": 4},
        "forecast": {"horizon": 3},
        "model": {"method": "recent_quantile"},
    }
    return parse_config({name: usual.get(name, {}) | sections.get(name, {}) for name in usual | sections}, folder)


def query(config, sql):
    with duckdb.connect(str(config.path(config.database)), read_only=True) as db:
        return db.execute(sql).fetchall()
