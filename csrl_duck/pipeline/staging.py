"""From the user's tables to the work tables of one origin."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

import pyarrow as pa

from csrl_duck.config import Config
from csrl_duck.database.workspace import Workspace
from csrl_duck.panel import Field, Panel
from csrl_duck.sources import Column, Reader


@dataclass(frozen=True)
class Inputs:
    keys: tuple[Field, ...]
    known: tuple[Field, ...]
    past: tuple[Field, ...]
    attributes: tuple[Field, ...]


def read_inputs(work: Workspace, config: Config, frames: Mapping[str, pa.Table] | None = None) -> Inputs:
    sales = config.sales
    keys = [Column(name, f"key_{i}", "key") for i, name in enumerate(sales.item)]
    columns = [*keys, Column(sales.date, "date", "date"), Column(sales.demand, "demand", "number")]
    columns += [Column(name, f"known_{i}", "covariate") for i, name in enumerate(sales.known)]
    columns += [Column(name, f"past_{i}", "covariate") for i, name in enumerate(sales.past)]
    columns += [Column(sales.available, "available", "flag")] if sales.available else []
    attributes = [Column(name, f"attribute_{i}", "covariate") for i, name in enumerate(config.items.attributes)]
    costs = [Column(name, f"{term}_cost", "number") for term, name in config.costs.columns.items()]
    with Reader(work, config, frames) as reader:
        fields = reader.read(sales, columns, "raw_sales", "sales")
        if attributes:
            fields += reader.read(config.items, keys + attributes, "raw_items", "items")[len(keys) :]
        reader.read(config.costs, keys + costs, "raw_costs", "costs")
    kinds = ("key_", "known_", "past_", "attribute_")
    inputs = Inputs(*(tuple(field for field in fields if field.column.startswith(kind)) for kind in kinds))
    work.create("staging/item_keys", keys=inputs.keys)
    return inputs


def stage(
    work: Workspace, config: Config, inputs: Inputs, as_of: date | None = None, horizon: int | None = None
) -> Panel:
    first, origin = work.db.execute(
        "select min(date), max(date) from raw_sales where demand is not null and date <= ?", [as_of or date.max]
    ).fetchall()[0]
    frequency = config.forecast.frequency or "day"
    days = 7 if frequency == "week" else 1
    panel = work.context["panel"] = Panel(
        inputs.keys, inputs.known, inputs.past, inputs.attributes, frequency, origin, horizon or config.forecast.horizon
    )
    work.create("staging/calendar", days=days, first_t=(first - origin).days // days)
    work.create("staging/series", available=bool(config.sales.available))
    work.create("staging/items")
    work.create("staging/input_summary")
    work.create("checks/checks")
    return panel
