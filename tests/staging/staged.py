"""Stages small in-memory tables, and reads the work tables back by item label."""

from dataclasses import dataclass
from datetime import date, timedelta

import pyarrow as pa
import pytest

from csrl_duck.config import parse_config
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError
from csrl_duck.panel import Panel
from csrl_duck.pipeline.stage import read_inputs, stage

MONDAY = date(2024, 1, 1)


def day(number):
    return MONDAY + timedelta(days=number)


def row(sku, number, units, **others):
    return {"sku": sku, "day": day(number) if isinstance(number, int) else number, "units": units, **others}


def daily(sku, units, start=0, **others):
    return [row(sku, start + i, value, **others) for i, value in enumerate(units)]


def busy(days, items=12, **others):
    return [row(f"i{i:02}", number, 3, **others) for number in days for i in range(items)]


def settings(**sections):
    base = {
        "sales": {"source": "sales", "item": "sku", "date": "day", "demand": "units"},
        "costs": {"over": 1, "under": 4},
        "forecast": {"horizon": 3},
    }
    merged = {name: base[name] | sections.get(name, {}) for name in ("sales", "forecast")}
    return base | sections | merged


def table(rows):
    if isinstance(rows, pa.Table):
        return rows
    names = dict.fromkeys(name for record in rows for name in record)
    return pa.table({name: [record.get(name) for record in rows] for name in names})


@dataclass
class Staged:
    panel: Panel
    tables: dict

    def column(self, label, name="demand", future=False):
        fields = {field.name: field.column for field in (*self.panel.known, *self.panel.past)}
        rows = [r for r in self.tables["series"] if r["label"] == label and (future or r["t"] <= 0)]
        return [r[fields.get(name, name)] for r in rows]

    def items(self, name):
        return {r["label"]: r[name] for r in self.tables["items"]}

    @property
    def costs(self):
        return {r["label"]: (r["over_cost"], r["under_cost"]) for r in self.tables["items"]}

    @property
    def future(self):
        return [r["date"] for r in self.tables["calendar"] if r["t"] > 0]

    @property
    def closed(self):
        return [r["date"] for r in self.tables["calendar"] if r["closed"]]

    @property
    def warnings(self):
        return [r["finding"] for r in self.tables["checks"] if r["severity"] == "warning"]

    def found(self, words):
        [finding] = [r for r in self.tables["checks"] if words in r["finding"]]
        return finding["count"], finding["examples"]


def read_back(panel):
    labelled = "select label, {0}.* exclude (item) from {0} join item_keys using (item) order by {1}"
    queries = {"series": labelled.format("series", "item, t"), "items": labelled.format("items", "item")}
    queries["anomalies"] = "select label, date, kind from anomalies join item_keys using (item) order by all"
    queries |= {
        name: f"from {name}" for name in ("calendar", "public_holidays", "checks", "input_summary", "item_keys")
    }
    return Staged(panel, {name: panel.tables.db.sql(sql).to_arrow_table().to_pylist() for name, sql in queries.items()})


def staged(rows, /, as_of=None, frames=None, workers=1, progress=None, ahead=True, **sections):
    config = parse_config(settings(**sections))
    tables = {name: table(given) for name, given in {"sales": rows, **(frames or {})}.items()}
    with Workspace(workers, progress) as work:
        return read_back(stage(read_inputs(work, config, tables), config, as_of, ahead))


def refusal(rows, /, **options):
    with pytest.raises(InputError) as caught:
        staged(rows, **options)
    return str(caught.value)
