"""The text of sql/README.md: every step, as it runs on a small project that uses every feature."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from functools import cache
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import pyarrow as pa

from csrl_duck.commands import backtest, compare, run, simulate
from csrl_duck.commands.explain import summary
from csrl_duck.config import load_config, parse_config
from csrl_duck.engine import batches, steps
from csrl_duck.engine.workspace import Workspace, table_of
from csrl_duck.frequency import DAY, MONTH, WEEK
from csrl_duck.pipeline.fit import fit
from csrl_duck.pipeline.model import Model
from csrl_duck.pipeline.predict import predict
from csrl_duck.pipeline.stage import read_inputs, stage
from csrl_duck.store.catalog import named_rows

SQL = Path(__file__).parents[1] / "sql"

_INTRO = """\
# The steps

Each template is one SELECT, and most write the table that they are named for. `csrl explain --step NAME` prints one as
it runs on your data, and `csrl run --keep-work FILE` keeps the tables.
`python -m docs.write_reference` writes this page.

An item is the integer `item`, and a period is `t`, which is 0 at the run's origin. A `slot` is a period of the sales'
own frequency. A step in *italics* runs on one batch of items at a time, and one with a function calls Python.
Steps are in the order in which they first run. Your config may not need them all.

To follow the method, read [period_effects](features/seasons/period_effects.sql),
[item_levels](features/item_levels.sql), [examples](features/examples.sql), [own_models](fit/own_models.sql),
[blend](predict/blend.sql) and [forecasts](predict/forecasts.sql).

In a template, `config` is the user's config, `settings` its `[model]` and `stock` its `[stock]`. `inputs` and `panel`
tell which columns the data has, `timeline` where its periods lie, and `features` which features the model has.
`frequency` has the lengths of the windows, in periods, and the weight of the newest period in each exponential mean:
"""
_SPANS = ("short", "medium", "long", "year", "recent", "training", "memory", "smoothing")
FOLDERS = {
    "stage": "From the user's tables to a panel: what was sold, and what the models should learn from.",
    "features": "What `fit` and `predict` share: effects, levels, and the examples that `example_keys` asks for.",
    "fit": "From a panel to a model.",
    "predict": "From a model and a panel to distributions, quantities and their explanations.",
    "decide": "From a forecast and the stock to orders.",
    "commands": "The scoring of `backtest`, `simulate` and `compare`, which loop over the steps above.",
}
_DAYS, _FIRST = 400, date(2023, 1, 2)
_CONFIG = {
    "sales": {"source": "sales", "item": ["shop", "sku"], "date": "day", "demand": "units"}
    | {"known": ["price", "deal"], "price": "price", "past": "visits", "time": "hour"},
    "units": {"source": "units"},
    "items": {"source": "items", "attributes": "family", "like": "like"},
    "plans": {"source": "plans", "known": "promo"},
    "availability": {"source": "flags", "available": "in_stock"},
    "supplier_closures": {"source": "closures"},
    "verdicts": {"source": "verdicts"},
    "costs": {"over": 1, "under": 4},
    "forecast": {"horizon": 30, "country": "US", "groups": [["family"]], "parts": ["06:00", "13:00"]},
    "features": {"custom": {"dear": "abs(price) > 2"}},
    "stock": {"source": "stock", "on_hand": "on_hand", "lead_time": 1, "review": 30, "unit_cost": 1, "budget": 100},
    "overrides": {"source": "overrides"},
    "scenarios": {"cheap": {"set": {"price": 1.5}}},
    "incumbent": {"source": "stock", "quantity": "on_hand"},
    "backtest": {"origins": 1},
    "simulation": {"periods": 1},
    "compare": {"learners": "linear", "losses": "llc"},
}  # fmt: skip


@dataclass
class Run:
    """What a template was seen to do."""

    reads: set[str] = field(default_factory=set)
    function: str = ""
    batched: bool = False


def steps_page() -> Iterator[str]:
    yield _INTRO
    yield f"| `frequency.` | {' | '.join(_SPANS)} |\n|{'---|' * (len(_SPANS) + 1)}"
    for frequency in (DAY, WEEK, MONTH):
        values = (re.sub("[{}':]", "", str(getattr(frequency, span))) for span in _SPANS)
        yield f"| {frequency} | {' | '.join(values)} |"
    yield ""
    for folder, purpose in FOLDERS.items():
        yield f"## {folder}\n\n{purpose}\n\n| Step | Its rows | Reads |\n|---|---|---|"
        for template, seen in rehearsed().items():
            if template.startswith(f"{folder}/"):
                link = f"[{table_of(template)}]({template}.sql)"
                name = (f"*{link}*" if seen.batched else link) + (f", `{seen.function}()`" if seen.function else "")
                rows = summary((SQL / f"{template}.sql").read_text(encoding="utf-8"))
                yield f"| {name} | {rows} | {', '.join(sorted(seen.reads))} |"
        yield ""


@cache
def rehearsed() -> dict[str, Run]:
    """Each template of the pipeline that the commands render, with the tables in DuckDB's parse of it."""
    seen: dict[str, Run] = {}

    class Watched(Workspace):
        def render(self, template: str, /, **values: Any) -> str:
            sql = super().render(template, **values)
            if template.partition("/")[0] in FOLDERS:
                seen.setdefault(template, Run()).reads |= steps.tables_read(self, sql)
            return sql

    def watching(batched: bool, rendered: Any = steps.rendered) -> Any:
        def watch(*given: Any) -> list[steps.Query]:
            for query in (queries := rendered(*given)):
                seen[query.template].function = query.function.name if query.function else ""
                seen[query.template].batched |= batched
            return queries

        return watch

    config, frames = parse_config(_CONFIG), _frames()
    with (
        patch.object(steps, "rendered", watching(False)),
        patch.object(batches, "rendered", watching(True)),
        Watched() as work,
    ):
        inputs = read_inputs(work, config, frames)
        panel = stage(inputs, config)
        work.load("model_rows", named_rows(*run.train(inputs, config), "model"))
        model = Model.load(work, "model_rows")
        first, _ = run.results_of(model, panel)
        compare.compare(inputs, config).tables.create("commands/compare/size_bands")
        unfitted, plain = (config.model.model_copy(update={"method": name}) for name in ("prior", "recent_quantile"))
        predict(fit(panel, unfitted), panel)
        config = config.model_copy(update={"model": plain})
        # A later run, with no stock flags.
        work.store("earlier_positions", f"select 1 as run_id, * from {first.tables.located('positions')}")
        run.forecast(replace(inputs, availability=None), config.model_copy(update={"availability": None}))
        backtest.backtest(inputs, config)
        simulate.simulate(inputs, config)
        config = load_config(
            SQL.parent / "warehouse/chain/csrl.toml", ["model.method=recent_quantile", "simulation.periods=1"]
        )
        with Watched() as chain:
            run.forecast(inputs := read_inputs(chain, config), config)
            simulate.simulate(inputs, config)
    return seen


def _frames() -> dict[str, pa.Table]:
    random, items = np.random.default_rng(0), [{"shop": "a", "sku": sku} for sku in "wxy"]
    days = [_FIRST + timedelta(n) for n in range(_DAYS + 40)]
    sales = [
        item | {"day": day, "price": 2.0 + n % 3, "deal": "ab"[n % 2], "hour": 9, "uom": "box", "status": "paid"}
        | {"units": float(random.poisson(9)) if n < _DAYS else None, "visits": 30.0 + n % 5}
        for item in items
        for n, day in enumerate(days)
    ]  # fmt: skip
    tables = {
        "sales": sales,
        "items": [{"sku": sku, "family": "f", "like": "w" if sku == "z" else None} for sku in "wxyz"],
        "plans": [{"day": day, "promo": 1} for day in days[:_DAYS:9]],
        "flags": [items[0] | {"day": days[50], "in_stock": False}],
        "verdicts": [items[0] | {"day": days[60], "verdict": "ignore"}],
        "stock": [item | {"on_hand": 5} for item in [*items, {"shop": "a", "sku": "z"}]],
        "units": [{"unit": "box", "factor": 2}],
        "closures": [{"start": days[_DAYS + 20]}],
        "overrides": [{"sku": "w", "start": days[_DAYS], "units": 20}],
    }
    return {name: pa.Table.from_pylist(rows) for name, rows in tables.items()}
