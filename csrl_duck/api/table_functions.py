"""The table functions that run the pipeline. Each hands its rows to one UDF, which works in a private database."""

from dataclasses import dataclass
from datetime import date
from typing import Any

import pyarrow as pa

from csrl_duck.api import arguments
from csrl_duck.api.band import check_level
from csrl_duck.api.interrupts import in_workspace
from csrl_duck.api.messages import LoggedProgress
from csrl_duck.api.packing import Call, pack, unpack
from csrl_duck.api.steps import Step, answer
from csrl_duck.config import Config, parse_config
from csrl_duck.config.model import Backtest
from csrl_duck.config.section import fold
from csrl_duck.engine.templates import render
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError
from csrl_duck.field import Field
from csrl_duck.sources.partitions import select_files
from csrl_duck.store.catalog import Layout, Table, declared, layout_of, named_rows


@dataclass(frozen=True)
class PipelineFunction:
    """Runs a step of the pipeline, and returns one of its result tables."""

    table_name: str
    step: Step
    looks_ahead: bool = True
    """It needs a horizon."""

    @property
    def table(self) -> Table:
        return declared()[self.table_name]

    @property
    def parameters(self) -> list[str]:
        foreign = () if self.table.command == "backtest" else Backtest.model_fields
        has_band = self.table.command == "run" and any(column.name == "low" for column in self.table.columns)
        own = ["as_of", "settings", *["confidence_level"] * has_band]
        return [*(name for name in arguments.CONFIG_KEYS if name not in foreign), *own]

    @property
    def returns(self) -> str:
        columns = ", ".join(f'"{column.name}" {column.type}' for column in Layout(self.table).results.values())
        return f"struct(item_keys varchar[], {columns})[]"

    def select(self, given: dict[str, Any], call: Call) -> str:
        config, _, sources = self._request(given)
        sales = config.sales
        layout = layout_of(self.table, [Field(name, f"key_{number}") for number, name in enumerate(sales.item)])
        used = [*sales.item, sales.date, sales.demand, *sales.known, *sales.past, *filter(None, [sales.available])]
        # Side tables go whole, since their other columns tell whether they have a key under another name.
        wanted = {} if sales.source in sources[1:] else {sales.source: used}
        return render(
            "functions/pipeline",
            call=call,
            select_files=select_files,
            sources=list(dict.fromkeys(sources)),
            wanted=wanted,
            keys=list(zip(sales.item, layout.keys, strict=True)) if layout.keys else [],
            results=layout.results,
        )

    def answer(self, given: dict[str, Any], inputs: pa.StructArray) -> pa.Array:
        config, as_of, sources = self._request(given)
        frames = dict(zip(dict.fromkeys(sources), map(_frame, inputs[0].values()), strict=True))

        def task(work: Workspace) -> pa.Table:
            work, panel = answer(self.step, work, config, frames, as_of, given.get("confidence_level"))
            work.load("named_rows", named_rows(work, panel, self.table_name))
            return work.arrow("functions/answer", layout=layout_of(self.table, panel.keys))

        with arguments.naming_arguments():
            return pack(in_workspace(task, progress=LoggedProgress()))

    def _request(self, given: dict[str, Any]) -> tuple[Config, date | None, list[str]]:
        """The config, the origin, and the names of the tables to read, with the sales first."""
        named = {name: value for name, value in given.items() if name in arguments.CONFIG_KEYS}
        values = arguments.config_values(given.get("settings", {}), named)
        check_level(given.get("confidence_level"))
        if not self.looks_ahead:
            values["forecast"].setdefault("horizon", 1)
        if self.table_name == "checks":  # It reports what the others refuse.
            values["sales"].setdefault("sum_rows", None)
        arguments.complete(values)
        with arguments.naming_arguments():
            config = parse_config(values)
        sections = sorted(arguments.source_sections(values), key=lambda pair: pair[0] != "sales")
        for name, section in sections:
            if (
                any(map(section.get, ("query", "postgres", "date_parts", "count_rows")))
                or section.get("layout", "long") != "long"
            ):
                raise InputError(f"settings: {name} must be a table with one row a period. Prepare it in a CTE.")
            if str(section.get("source")).lower().endswith((".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")):
                raise InputError(f"{name}: a function cannot read a workbook. Save it as CSV, or use `csrl init`.")
        if self.table_name == "selected_features" and not config.model.fits_items:
            raise InputError(f"method: {config.model.method!r} selects no features. Use 'anchored' or 'icpf'.")
        return config, arguments.origin(given.get("as_of")), [s["source"] for _, s in sections if s.get("source")]


def _frame(source: pa.StructScalar) -> pa.Table:
    """Columns that were not sent come back empty, so that a mistyped name can be matched against them."""
    frame = unpack(source["rows"])
    sent = set(map(fold, frame.column_names))
    for column in source["header"].type:
        if fold(column.name) not in sent:
            frame = frame.append_column(column.name, pa.nulls(len(frame)))
    return frame.drop_columns("_csrl_row")
