"""Generates small panels, runs the pipeline on them, and reads its work tables back by item label."""

from contextlib import contextmanager
from datetime import date, timedelta

import numpy as np
import pyarrow as pa

from csrl_duck.commands.run import results_of
from csrl_duck.config import parse_config
from csrl_duck.engine.workspace import Workspace
from csrl_duck.pipeline.faults import note_faults
from csrl_duck.pipeline.fit import fit
from csrl_duck.pipeline.stage import read_inputs, stage

ORIGIN = date(2024, 6, 30)
RESULTS = ("forecasts", "totals", "sums", "selected_features", "item_notes", "decompositions", "blend_weights")
STEPS = ("examples", "features", "item_clusters", "checks")


def day(t):
    return ORIGIN + timedelta(days=int(t))


def week(t):
    return day(7 * t - 6)


def month(t):
    year, before = divmod(ORIGIN.year * 12 + ORIGIN.month - 1 + int(t), 12)
    return date(year, before + 1, 1)


def rows(sku, units, dated=day, last=0, **columns):
    """An item's rows. Its `units` end at period `last`, and a longer column goes on as a plan. NaN is NULL."""
    columns = {"units": units, **columns}
    return [
        {"sku": sku, "day": dated(last + 1 - len(units) + i)}
        | {name: float(v[i]) if i < len(v) and not np.isnan(v[i]) else None for name, v in columns.items()}
        for i in range(max(map(len, columns.values())))
    ]


def shop(items=6, days=90, horizon=3, seed=0):
    """Items in two families. Promotions lift their demand; `visits` is known only afterwards."""
    rng = np.random.default_rng(seed)
    sales, facts = [], []
    for number in range(items):
        promo = rng.random(days + horizon) < 0.25
        units = rng.poisson((6 + 2 * number) * (1 + 1.5 * promo[:days]))
        sales += rows(f"i{number}", units, promo=promo, visits=rng.poisson(50, days))
        over, under = (1.0, 4.0) if number % 3 else (3.0, 1.0)
        facts.append({"sku": f"i{number}", "family": "ab"[number % 2], "over": over, "under": under})
    return {"sales": sales, "items": facts}


SHOP = {
    "sales": {"known": "promo", "past": "visits"},
    "items": {"source": "items", "attributes": "family"},
    "costs": {"over": "over", "under": "under"},
}


def settings(*layers, **sections):
    merged = {
        "sales": {"source": "sales", "item": "sku", "date": "day", "demand": "units"},
        "costs": {"over": 1, "under": 4},
        "forecast": {"horizon": 3},
    }
    for layer in (*layers, sections):
        merged |= {name: merged.get(name, {}) | section for name, section in layer.items()}
    return merged


def configure(*layers, folder=None, **sections):
    return parse_config(settings(*layers, **sections), folder)


def frames(tables):
    def frame(records):
        names = dict.fromkeys(name for record in records for name in record)
        return pa.table({name: [record.get(name) for record in records] for name in names})

    return {name: frame(records) for name, records in tables.items()}


def read(work, table):
    """A work table as a list of dicts in a fixed order, with each item's label as `sku`."""
    query = f"from {table}"
    if "item" in work.table(table).columns:
        query = f"select label as sku, {table}.* exclude (item) from {table} join item_keys using (item)"
    return work.db.sql(f"{query} order by all").to_arrow_table().to_pylist()


class Results(dict):
    """Work tables by name."""

    def of(self, table, sku, column):
        return [row[column] for row in self[table] if row["sku"] == sku]

    def by_item(self, table, column):
        return {row["sku"]: row[column] for row in self[table]}


def results(work, tables=RESULTS + STEPS):
    """A table that the method does not fill is empty."""
    return Results({table: read(work, table) if work.has(table) else [] for table in tables})


@contextmanager
def staged(tables, config, as_of=None, workers=1):
    with Workspace(workers) as work:
        yield stage(read_inputs(work, config, frames(tables)), config, as_of)


def newest_schema(work, purpose):
    """The work tables of the latest call, such as `fit`, which its result does not hold."""
    names = [name for (name,) in work.db.sql("select schema_name from duckdb_schemas() order by oid").fetchall()]
    return [name for name in names if name.startswith(f"{purpose}_")][-1]


def forecast(panel, settings=None):
    """A run's tables. `examples` are those that were trained on, and the future's are `future_examples`."""
    model = fit(panel, settings or panel.config.model)
    work, learnt = results_of(model, panel)[0].tables, newest_schema(panel.tables, "fit")
    note_faults(work)
    if work.has("examples"):
        work.store("future_examples", "from examples")
    if model.spec.settings.trains:
        work.store("examples", f"from {learnt}.examples")
    return work


def run(tables, *layers, as_of=None, workers=1, **sections):
    config = configure(*layers, **sections)
    with staged(tables, config, as_of, workers) as panel:
        return results(forecast(panel))
