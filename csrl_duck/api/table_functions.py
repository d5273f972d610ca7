"""The table functions that run the pipeline. Each hands its rows to one UDF, which works in a private database."""

from dataclasses import dataclass, replace
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from csrl_duck.api import arguments
from csrl_duck.api.band import check_level
from csrl_duck.api.interrupts import in_workspace
from csrl_duck.api.messages import LoggedProgress
from csrl_duck.api.packing import Call, pack, unpack
from csrl_duck.api.requests import Request
from csrl_duck.api.steps import Step, answer
from csrl_duck.config import Config, parse_config
from csrl_duck.config.model import Backtest
from csrl_duck.config.section import fold
from csrl_duck.engine.templates import render
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError
from csrl_duck.field import Field
from csrl_duck.pipeline.model_table import ModelTable
from csrl_duck.pipeline.stage.sale_lines import TELLING_NAMES
from csrl_duck.progress import Progress
from csrl_duck.sources.partitions import select_files
from csrl_duck.store.catalog import Column, Layout, Table, declared, layout_of, named_rows

_ORIGIN = Column("origin", "DATE", "The last period of sales that the forecast has seen.")
_NEEDED = {
    "stock": "stock is required: a table with each item's `on_hand`. For empty shelves, give on_hand := 0.",
    "scenarios": "scenarios is required, such as {'cut': {'set': {'price': 'price * 0.9'}}}.",
}


@dataclass(frozen=True)
class PipelineFunction:
    """Runs a step of the pipeline, and returns one of its result tables."""

    table_name: str
    step: Step
    looks_ahead: bool = True
    """It needs a horizon."""
    needs: str = ""
    """The part of the config without which there would be no rows."""

    @property
    def table(self) -> Table:
        return declared()[self.table_name]

    @property
    def parameters(self) -> list[str]:
        foreign = {
            *(() if self.table.command == "backtest" else Backtest.model_fields),
            *(() if self.table_name in ("orders", "checks") else arguments.ORDER_KEYS),
        }
        has_band = self.table.command == "run" and any(column.name == "low" for column in self.table.columns)
        own = ["as_of", "settings", *["confidence_level"] * has_band, "model_table"]
        own += ["scenarios"] * (self.needs == "scenarios")
        return [*(name for name in arguments.CONFIG_KEYS if name not in foreign), *own]

    @property
    def last_columns(self) -> tuple[Column, ...]:
        """Stored tables have a `run_id` in its place."""
        is_forecast = self.looks_ahead and self.table.command == "run" and self.table_name not in ("checks", "model")
        return (_ORIGIN,) * is_forecast

    @property
    def returns(self) -> str:
        columns = ", ".join(f'"{column.name}" {column.type}' for column in self.layout().results.values())
        return f"struct(item_keys map(varchar, varchar), {columns})[]"

    def layout(self, keys: tuple[str, ...] = ()) -> Layout:
        fields = [Field(name, f"key_{number}") for number, name in enumerate(keys)]
        return replace(layout_of(self.table, fields), last=self.last_columns)

    def select(self, given: dict[str, Any], call: Call) -> str:
        """A model cannot be read while the query is bound. So the keys are then taken from its table's columns."""
        sources, model = self.sources(given), given.get("model_table")
        keys: tuple[str, ...] = ()
        wanted = {}
        if model is None:
            sales = self._config(given).sales
            used = [
                *sales.item,
                sales.date,
                sales.demand,
                *sales.known,
                *sales.past,
                *filter(None, [sales.available, sales.time, sales.unit]),
            ]
            # Side tables go whole, since their other columns tell whether they have a key under another name.
            keys, wanted = sales.item, {} if sales.source in sources[1:] or sales.where else {sales.source: used}
        elif (named := self._values(given)["sales"].get("item")) is not None:
            keys, model = tuple(map(str, named)) if isinstance(named, list) else (str(named),), None
        layout = self.layout(keys)
        return render(
            "functions/pipeline",
            call=call,
            select_files=select_files,
            sources=list(dict.fromkeys(sources)),
            wanted=wanted,
            telling=TELLING_NAMES,
            keys=list(zip(keys, layout.keys, strict=False)),
            keys_of=model if self.table.per_item else None,
            results=layout.results,
        )

    def answer(self, given: dict[str, Any], inputs: pa.StructArray) -> pa.Array:
        frames = dict(zip(dict.fromkeys(self.sources(given)), map(_frame, inputs[0].values()), strict=True))
        rows = self.rows(given, frames, LoggedProgress())
        if len(rows) and self.table.per_item and "item" not in self._values(given)["sales"]:
            self._refuse_other_keys(rows["item_keys"].combine_chunks(), frames[given["model_table"]])
        return pack(rows)

    def _refuse_other_keys(self, keys: pa.MapArray, model: pa.Table) -> None:
        """functions/pipeline.sql took their names and types from the model's columns, and knew of no clash."""
        found = set(keys.keys.unique().to_pylist())
        taken = {name for name in model.column_names if name not in ("run_id", "item_key") and name[:5] != "csrl_"}
        clashes = {name for name in found if name.lower() in self.layout().results}
        if odd := (taken - found) | (found - taken - {"item"}) | clashes:
            raise InputError(f"Give item_col too, since {min(odd)!r} could be a key or another column.")
        worded = keys.keys.filter(pc.invert(pc.match_substring_regex(keys.items, r"^(0|-?[1-9]\d*)$"))).unique()
        if odd := {name for name in taken & set(worded.to_pylist()) if pa.types.is_integer(model[name].type)}:
            raise InputError(f"Give item_col too, since {min(odd)!r} is a number in the model, and not in the sales.")

    def rows(
        self,
        given: dict[str, Any],
        frames: dict[str, pa.Table],
        progress: Progress,
        workers: int | None = None,
        confined: bool = False,
    ) -> pa.Table:
        """The result, with `item_keys` for the keys. `frames` has the `sources`. A `confined` call opens no file."""
        as_of = arguments.origin(given.get("as_of"))
        model = ModelTable.read(frames[given["model_table"]], as_of) if "model_table" in given else None
        config = self._config(given, model)
        # A caller can forge a model. These would name a folder, or hand its bytes to another library's parser.
        if confined and model and (config.model.pretrained or config.model.learner in ("lightgbm", "xgboost")):
            raise InputError(
                "model_table: a server takes no stored model that is pretrained, or of LightGBM or XGBoost."
            )
        request = Request(config, frames | (model.frames if model else {}), False, model)

        def task(work: Workspace) -> pa.Table:
            if confined:
                work.db.execute("set enable_external_access = false")
            work, panel = answer(self.step, work, request, as_of, given.get("confidence_level"))
            work.load("named_rows", named_rows(work, panel, self.table_name))
            return work.about(panel).arrow(
                "functions/answer", layout=layout_of(self.table, panel.keys), last=self.last_columns
            )

        with arguments.naming_arguments():
            return in_workspace(task, workers, progress)

    def sources(self, given: dict[str, Any]) -> list[str]:
        """The names of the tables to read, with the sales first."""
        sections = sorted(arguments.source_sections(self._values(given)), key=lambda pair: pair[0] != "sales")
        for name, section in sections:
            if (
                any(map(section.get, ("query", "postgres", "date_parts", "count_rows")))
                or section.get("layout", "long") != "long"
            ):
                raise InputError(f"settings: {name} must be a table with one row a period. Prepare it in a CTE.")
            if str(section.get("source")).lower().endswith((".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")):
                raise InputError(f"{name}: a function cannot read a workbook. Save it as CSV, or use `csrl init`.")
        named = [(name, section.get("source")) for name, section in sections] + [
            ("model_table", given.get("model_table"))
        ]
        if wrong := [name for name, source in named if not isinstance(source, str | None)]:
            raise InputError(f"{wrong[0]} must be the name of a table, in single quotes.")
        return [source for _, source in named if source is not None]

    def _values(self, given: dict[str, Any], model: ModelTable | None = None) -> dict[str, Any]:
        named = {name: value for name, value in given.items() if name in arguments.CONFIG_KEYS or name == "scenarios"}
        return arguments.config_values(given.get("settings", {}), named, model)

    def _config(self, given: dict[str, Any], model: ModelTable | None = None) -> Config:
        values = self._values(given, model)
        check_level(given.get("confidence_level"))
        arguments.origin(given.get("as_of"))
        if not self.looks_ahead:
            values["forecast"].setdefault("horizon", 1)
        if self.table_name == "checks":  # It reports what the others refuse.
            values["sales"].setdefault("sum_rows", None)
        if self.needs == "parts":
            values["forecast"].setdefault("parts", "hour")
        elif self.needs and not values.get(self.needs):
            raise InputError(_NEEDED[self.needs])
        arguments.complete(values)
        with arguments.naming_arguments():
            config = parse_config(values)
        if self.table_name == "selected_features" and not config.model.fits_items:
            raise InputError(f"method: {config.model.method!r} selects no features. Use 'anchored' or 'icpf'.")
        return config


def _frame(source: pa.StructScalar) -> pa.Table:
    """Columns that were not sent come back empty, so that a mistyped name can be matched against them."""
    frame = unpack(source["rows"])
    sent = set(map(fold, frame.column_names))
    for column in source["header"].type:
        if fold(column.name) not in sent:
            frame = frame.append_column(column.name, pa.nulls(len(frame)))
    return frame.drop_columns("_csrl_row")
