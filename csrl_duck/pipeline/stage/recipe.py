"""What a stored model remembers of the call that fitted it. pipeline/model_table.py reads it."""

import json

import pyarrow as pa

from csrl_duck.engine.packing import as_bytes
from csrl_duck.engine.workspace import Workspace
from csrl_duck.panel import Panel
from csrl_duck.pipeline.model import SHARED, SPEC, Model
from csrl_duck.pipeline.model_table import RECIPE, RECIPE_KEYS
from csrl_duck.pipeline.stage.inputs import Inputs
from csrl_duck.pipeline.stage.side_tables import SideTable


def recipe_of(model: Model, inputs: Inputs, panel: Panel) -> dict[str, bytes]:
    config, work = panel.config, inputs.tables
    tables = {name: _as_given(work, side) for name, side in (("items", inputs.items), ("costs", inputs.costs)) if side}
    recipe = {
        name: getattr(config, name).model_dump(mode="json", include=keys, exclude_unset=True)
        for name, keys in RECIPE_KEYS.items()
    }
    if inputs.calendar:
        tables["calendar"] = pa.table({"start": inputs.calendar.firsts})
    else:  # A later call may have too few dates to tell it by.
        recipe["forecast"]["frequency"] = panel.frequency.name
    planned = [name for plan in config.plans for name in plan.known if name not in config.sales.known]
    parts = [SPEC, RECIPE, *tables, *filter(model.tables.owns, SHARED)]
    packed = {name: as_bytes(table) for name, table in tables.items()}
    return packed | {RECIPE: json.dumps(recipe | {"planned": planned, "parts": parts}).encode()}


def _as_given(work: Workspace, side: SideTable) -> pa.Table:
    """The columns that were read, under the user's names. Of two readings of one column, the later is the stricter."""
    fields = {field.name.lower(): field for field in (*side.fields, *side.keys)}
    return work.arrow("stage/inputs/as_given", rows=side.table, fields=list(fields.values()))
