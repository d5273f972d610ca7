"""A tiny project whose sales the tests can extend, correct and damage."""

import json
from datetime import date, timedelta

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from csrl_duck.commands import run as job
from csrl_duck.config import load_config

HORIZON = 3
CONFIG = f"""
[sales]
source = "sales.parquet"
item = "sku"
date = "day"
demand = "units"
available = "in_stock"

[costs]
source = "costs.parquet"
over = "over"
under = "under"

[forecast]
frequency = "day"
horizon = {HORIZON}

[model]
method = "recent_quantile"

[job]
wait_seconds = 0
"""


def day(number):
    return date(2024, 1, 1) + timedelta(number)


def units(item, number):
    return float((item * 7 + number * number * 5 + number) % 11 + number // 4 + 1)


class Shop:
    def __init__(self, folder, **settings):
        """Settings are written as `section__key=value`."""
        self.folder, self.settings = folder, settings
        self.file = folder / "csrl.toml"
        self.file.write_text(CONFIG)
        self.items = [{"sku": sku} for sku in (10, 20, 30)]
        self.unit_costs = (1.0, 3.0)
        self.corrections = {}

    @property
    def database(self):
        return self.folder / self.settings.get("database", "warehouse.duckdb")

    def sell(self, last, first=0):
        """Writes the sales of the days from `first` to `last`, and the costs."""
        sales = [
            keys | {"day": day(n), "units": units(item, n), "in_stock": True} | self.corrections.get((item, n), {})
            for item, keys in enumerate(self.items)
            for n in range(first, last + 1)
        ]
        pq.write_table(pa.Table.from_pylist(sales), self.folder / "sales.parquet")
        costs = [keys | dict(zip(("over", "under"), self.unit_costs, strict=True)) for keys in self.items]
        pq.write_table(pa.Table.from_pylist(costs), self.folder / "costs.parquet")

    def written_settings(self, **settings):
        settings = self.settings | {"sales__item": list(self.items[0])} | settings
        return [f"{name.replace('__', '.')}={json.dumps(value)}" for name, value in settings.items()]

    def config(self, **settings):
        return load_config(self.file, self.written_settings(**settings))

    def night(self, last, first=0, as_of=None, refresh=False, force=False, **settings):
        self.sell(last, first)
        return job.run(self.config(**settings), as_of, workers=1, refresh=refresh, force=force).run

    def rows(self, sql, file=None):
        with duckdb.connect(str(self.folder / file if file else self.database), read_only=True) as db:
            return db.execute(sql).fetchall()

    def column(self, sql, file=None):
        return [value for (value,) in self.rows(sql, file)]

    def execute(self, sql, file=None):
        with duckdb.connect(str(self.folder / file if file else self.database)) as db:
            db.execute(sql)

    def statuses(self):
        return self.column("select status from csrl.runs order by run_id")


# One row, all of it true only if the tables are from one whole run. DuckDB and PostgreSQL both run it.
WHOLE = f"""
select
    run_id,
    (select count(*) from csrl.forecasts as f where f.run_id = runs.run_id and date = origin + step) = 3 * {HORIZON},
    (select count(*) from csrl.forecasts) = 3 * {HORIZON},
    (select count(*) from csrl.totals as t where t.run_id = runs.run_id) = 3,
    (select count(*) from csrl.total_distributions as d where d.run_id = runs.run_id) = 3 * {HORIZON},
    (select count(*) from csrl.actuals) = 3 * (origin - date '{day(0)}' + 1)
from csrl.runs as runs
where is_current and command = 'run'
"""


def whole_run(rows):
    [(run_id, *signs)] = rows
    assert all(signs), rows
    return run_id
