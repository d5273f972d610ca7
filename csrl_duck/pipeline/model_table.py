"""A model as the table that a user stores, and hands back in `model_table`.

Besides what was fitted, it has a recipe: the part of the config and the side tables that a later call need not repeat.
"""

import json
from dataclasses import dataclass
from datetime import date
from typing import Any, Self

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from csrl_duck.config.costs import Costs
from csrl_duck.config.forecast import Forecast
from csrl_duck.config.inputs import Items
from csrl_duck.config.model import FeatureSettings, Settings
from csrl_duck.config.table import Keyed
from csrl_duck.engine.packing import as_table
from csrl_duck.errors import InputError
from csrl_duck.panel import Panel
from csrl_duck.pipeline.findings import record
from csrl_duck.pipeline.model import Model, Spec, differing

RECIPE = "recipe"
RECIPE_KEYS = {
    "sales": {"item", "date", "demand", "known", "past", "price", "available", "aggregate", "sum_rows"}
    | {"time", "timezone", "date_order", "date_format", "decimal"},
    "items": Items.model_fields.keys() - Keyed.model_fields,
    "costs": Costs.model_fields.keys() - Keyed.model_fields,
    "forecast": Forecast.model_fields.keys() - {"calendar"},
    "features": set(FeatureSettings.model_fields),
    "model": set(Settings.model_fields),
}
"""None of these says where rows come from, so a model from a stranger cannot make csrl read anything."""

_TABLE_KEYS = {"items": ("items", "source"), "costs": ("costs", "source"), "calendar": ("forecast", "calendar")}
_COLUMNS = pa.schema(
    {"csrl_part": pa.string(), "csrl_origin": pa.date32(), "csrl_model": pa.large_binary(), "csrl_details": pa.string()}
)
_DAMAGED = "model_table: some of its rows were changed or lost. Store all that csrl_train returns, as it is."


@dataclass(frozen=True)
class ModelTable:
    rows: pa.Table
    origin: date
    spec: Spec
    values: dict[str, dict[str, Any]]
    """Sections of a config, whose sources are among `frames`."""
    frames: dict[str, pa.Table]
    planned: list[str]
    """The known columns that came from [plans]."""

    @classmethod
    def read(cls, table: pa.Table, as_of: date | None = None) -> Self:
        """Of several models, the latest that has seen nothing after `as_of`."""
        rows = _latest(table, as_of)
        shared = rows.filter(pc.field("csrl_details").is_null())
        parts = dict(zip(shared["csrl_part"].to_pylist(), shared["csrl_model"].to_pylist(), strict=True))
        if RECIPE not in parts:
            raise InputError(_DAMAGED)
        spec = Spec.read(parts)
        try:
            recipe = json.loads(parts[RECIPE])
            if parts.keys() != set(recipe["parts"]):
                raise InputError(_DAMAGED)
            values = {name: {k: v for k, v in recipe[name].items() if k in keys} for name, keys in RECIPE_KEYS.items()}
            frames = {}
            for part in parts.keys() & _TABLE_KEYS:
                section, key = _TABLE_KEYS[part]
                values[section][key] = label = f"the model's {part}"
                frames[label] = as_table(parts[part])
            return cls(rows, rows["csrl_origin"][0].as_py(), spec, values, frames, recipe["planned"])
        except (ValueError, TypeError, KeyError, AttributeError, OSError):
            raise InputError(_DAMAGED) from None

    @property
    def columns(self) -> list[str]:
        """The known and past columns. A text column has one for each value, as `event=easter`."""
        listed: list[Any] = [self.spec.reads.get(f"the {kind} columns", []) for kind in ("known", "past")]
        return [name for names in listed for name in names]

    def model(self, panel: Panel) -> Model:
        if panel.origin < self.origin:
            raise InputError(
                f"model_table: the model has seen sales up to {self.origin}, so it cannot forecast from "
                f"{panel.origin}. Give later sales, or train one with an earlier as_of."
            )
        if others := differing(self.spec.settings.model_dump(), panel.config.model.model_dump()):
            raise InputError(
                f"model_table: the model was fitted with another {others[0]}. Leave that out, or fit again."
            )
        work = panel.tables
        work.load("model_rows", self.rows)
        try:
            model = Model.load(work, "model_rows")
        except (duckdb.DataError, pa.ArrowException, TypeError, OSError):
            raise InputError(_DAMAGED) from None
        model.require(panel)
        if model.tables.is_empty("item_models"):
            action = "They are all forecast as new items. Check that the keys are spelt as when it was fitted."
            record(work, "warning", "The model knows none of these items", 1, "model_table", action)
        return model


def _latest(table: pa.Table, as_of: date | None) -> pa.Table:
    if absent := [name for name in _COLUMNS.names if name not in table.column_names]:
        raise InputError(f"model_table: it has no column {absent[0]}. Name a table that csrl_train returned.")
    try:
        rows = table.select(_COLUMNS.names).cast(_COLUMNS)
    except pa.ArrowException:
        raise InputError(_DAMAGED) from None
    if not (origins := rows["csrl_origin"].drop_null().unique().to_pylist()):
        raise InputError("model_table: it has no rows. A snapshot has the model only if publish.tables names it.")
    origin = max((each for each in origins if each <= (as_of or date.max)), default=min(origins))
    rows = rows.filter(pc.field("csrl_origin") == origin)
    if len(rows["csrl_part"].unique()) < len(rows):
        raise InputError(f"model_table: it holds more than one model of {origin}. Keep one.")
    return rows
