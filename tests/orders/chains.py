"""Orders for places and kits whose distributions of demand are given, with no forecasting."""

from types import SimpleNamespace

import pyarrow as pa

from csrl_duck.config import parse_config
from csrl_duck.engine.steps import run
from csrl_duck.engine.workspace import Workspace
from csrl_duck.pipeline.decide import decide
from csrl_duck.pipeline.predict import SUMMING, Forecast
from csrl_duck.pipeline.stage import read_inputs, stage
from tests.orders.known_demand import TODAY
from tests.orders.project import day

KEEPS = {"source": "stock", "price": "price", "unit_cost": 10, "holding": "holding"}
USUAL = {"sku": "a", "place": "shop", "on_hand": 0.0, "lead_time": 0, "review": 1, "price": 14.0, "holding": 0.2}


def table(rows):
    names = dict.fromkeys(name for row in rows for name in row)
    return pa.Table.from_pylist([{name: row.get(name) for name in names} for row in rows])


def planned(shelves, places=None, tables=None, common_share=0.0, as_of=None, **sections):
    """Each shelf is a row of stock, perhaps with `demand`: the quantiles of every day. `places` gives each its source.

    Returns the results by name, of which `orders` is by place, or by sku if there is one place.
    """
    shelves = [USUAL | shelf for shelf in shelves]
    selling = {f"{shelf['sku']} / {shelf['place']}": shelf for shelf in shelves if "demand" in shelf}
    rows = {
        "sales": [
            {"sku": shelf["sku"], "place": shelf["place"], "day": day(n), "units": 10.0 + shelf.get("fraction", 0)}
            for shelf in selling.values()
            for n in range(TODAY)
        ],
        "stock": [
            {name: value for name, value in shelf.items() if name not in ("demand", "fraction")} for shelf in shelves
        ],
        **(
            {"network": [{"place": place, "supplied_by": source} for place, source in places.items()]} if places else {}
        ),
        **(tables or {}),
    }
    usual = {name: {"source": name} for name in rows} | {
        "forecast": {"horizon": 1},
        "costs": {} if "costs" in sections else KEEPS,
    }
    usual["sales"] |= {"item": ["sku", "place"], "date": "day", "demand": "units"}
    usual["stock"] |= {"on_hand": "on_hand", "ignore": ["price", "holding"]}
    config = parse_config({name: usual.get(name, {}) | sections.get(name, {}) for name in usual | sections})
    with Workspace(1) as work:
        panel = stage(read_inputs(work, config, {name: table(each) for name, each in rows.items()}), config, as_of)
        work = panel.tables.schema("forecast")
        cells = (
            "select item, label, unnest(range(1, horizon + 1))::integer from item_keys join item_horizons using (item)"
        )
        distributions = [
            {"item": item, "t": t, "quantiles": list(selling[label]["demand"])}
            for item, label, t in work.db.sql(cells).fetchall()
            if label in selling
        ]
        work.load("distributions", pa.Table.from_pylist(distributions))
        work.store("item_correlations", "select item, 0.0::double as correlation from items")
        work.store("group_correlations", f"select 'total' as grouping, {common_share}::double as correlation")
        run(work, SUMMING)
        model = SimpleNamespace(spec=SimpleNamespace(settings=config.model))
        work = decide(Forecast(work, panel, model), config.stock).tables

        def read(name, keyed=True):
            rows = f"select key_0 as sku, key_1 as place, o.* from {name} o join item_keys using (item) order by all"
            found = (
                work.db.sql(rows if keyed else f"from {name} order by all").to_arrow_table()
                if work.has(name)
                else table([])
            )
            return [SimpleNamespace(**row) for row in found.to_pylist()]

        by = "place" if len({shelf["place"] for shelf in shelves}) > 1 else "sku"
        orders = {getattr(row, by): row for row in read("orders")}
        return SimpleNamespace(
            orders=orders,
            units={name: row.order_quantity for name, row in orders.items()},
            found={row.finding: row.examples for row in read("checks", keyed=False)},
            lead_times=read("lead_times", keyed=False),
            **{name: read(name) for name in ("stock_projection", "planned_orders", "transfers", "purchase_orders")},
        )
