"""Orders for items whose distributions of demand are given, with no forecasting."""

from types import SimpleNamespace

import pyarrow as pa

from csrl_duck.config import parse_config
from csrl_duck.engine.steps import run
from csrl_duck.engine.workspace import Workspace
from csrl_duck.levels import LEVELS
from csrl_duck.pipeline.decide import decide
from csrl_duck.pipeline.predict import SUMMING, Forecast
from csrl_duck.pipeline.stage import read_inputs, stage
from tests.orders.project import day

TODAY = 28
"""The first day without sales, which is a Monday."""
TERMS = {"on_hand": 0.0, "lead_time": 0.0, "pack_size": 1.0, "minimum": 0.0}
OPTIONAL = ("on_order", "review", "shelf_life", "life_left", "unit_cost", "supplier", "orderable", "counted_on")


def certain(units):
    return [float(units)] * len(LEVELS)


def uniform(low, high):
    return [low + (high - low) * level for level in LEVELS]


def orders_for(cases, backorders=False, correlation=0.0, costs=None, tables=None, closed=(), budget=None, **model):
    """Each case is an item: `demand`, the quantiles of every open day, and any terms. It has sold 10 a day so far.

    `tables` are the rows of further sections, whose `sku` is a case's place. Each order comes with its `projection`.
    """
    used = [*TERMS, *(name for name in OPTIONAL if any(name in case for case in cases))]
    usual = TERMS | {"over_cost": 1.0, "under_cost": 4.0}
    rows = {
        "sales": [
            {"sku": sku, "day": day(n), "units": 10.0 if case.get("whole", True) else 10.5}
            for sku, case in enumerate(cases)
            for n in range(TODAY)
            if day(n).weekday() not in closed
        ],
        "stock": [
            {"sku": sku} | {name: (usual | case).get(name) for name in (*used, "over_cost", "under_cost")}
            for sku, case in enumerate(cases)
        ],
        **(tables or {}),
    }
    frames = {name: pa.Table.from_pylist(table) for name, table in rows.items()}
    config = parse_config(
        {name: {"source": name} for name in rows}
        | {
            "sales": {"source": "sales", "item": "sku", "date": "day", "demand": "units"},
            "costs": costs or {"source": "stock", "over": "over_cost", "under": "under_cost"},
            "stock": {"source": "stock", "backorders": backorders, "budget": budget} | {name: name for name in used},
            "forecast": {"horizon": 1},
            "model": model,
        }
    )
    with Workspace(1) as work:
        panel = stage(read_inputs(work, config, frames), config)
        work = panel.tables.schema("forecast")
        cells = "select item, label::integer, t, closed from item_keys join item_horizons using (item), calendar"
        cells += " where t between 1 and horizon"
        distributions = [
            {"item": item, "t": t, "quantiles": certain(0) if shut else list(cases[sku]["demand"])}
            for item, sku, t, shut in work.db.sql(cells).fetchall()
        ]
        work.load("distributions", pa.Table.from_pylist(distributions))
        work.store("item_correlations", f"select item, {correlation}::double as correlation from items")
        run(work, SUMMING)
        model = SimpleNamespace(spec=SimpleNamespace(settings=config.model))
        work = decide(Forecast(work, panel, model), config.stock).tables
        found = work.db.sql("""
            select orders.*, list(stock_projection order by t) as projection,
                (select list(checks) from checks) as checks
            from orders join item_keys using (item) left join stock_projection using (item)
            group by all order by any_value(label)::integer
        """)
        return [SimpleNamespace(**row) for row in found.to_arrow_table().to_pylist()]


def warnings_about(order, words):
    """The examples of the run's warnings whose finding has these words."""
    return [row["examples"] for row in order.checks if row["severity"] == "warning" and words in row["finding"]]
