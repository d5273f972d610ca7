"""Adds the SQL functions to a connection.

A table function is a temporary macro over two UDFs. While DuckDB binds the query, the first turns the arguments
into a SELECT. That SELECT packs the rows, hands them to the second, and unpacks its answer.
"""

import json
from collections.abc import Sequence
from itertools import count
from typing import Any, Protocol
from weakref import WeakKeyDictionary

import duckdb
import pyarrow as pa

from csrl_duck.api import steps
from csrl_duck.api.blocks import Block, Boruta, Fit, Predict
from csrl_duck.api.interrupts import relay_ctrl_c
from csrl_duck.api.packing import Call
from csrl_duck.api.table_functions import PipelineFunction
from csrl_duck.engine.templates import render, text
from csrl_duck.errors import InputError


class TableFunction(Protocol):
    @property
    def parameters(self) -> Sequence[str]:
        """The first names a table."""

    @property
    def returns(self) -> str:
        """The SQL type of `answer`."""

    def select(self, given: dict[str, Any], call: Call) -> str:
        """The query for these arguments. It reaches `answer` by making the `call`."""

    def answer(self, given: dict[str, Any], inputs: pa.StructArray) -> pa.Array:
        """One value for each of `inputs`."""


FUNCTIONS: dict[str, TableFunction] = {
    "csrl_forecast": PipelineFunction("forecasts", steps.bare_forecast),
    "csrl_totals": PipelineFunction("totals", steps.bare_forecast),
    "csrl_quantiles": PipelineFunction("quantiles", steps.forecast),
    "csrl_drivers": PipelineFunction("drivers", steps.forecast),
    "csrl_actuals_and_forecasts": PipelineFunction("actuals_and_forecasts", steps.forecast),
    "csrl_orders": PipelineFunction("orders", steps.forecast, needs="stock"),
    "csrl_scenarios": PipelineFunction("scenarios", steps.forecast, needs="scenarios"),
    "csrl_part_forecasts": PipelineFunction("part_forecasts", steps.forecast, needs="parts"),
    "csrl_part_quantiles": PipelineFunction("part_quantiles", steps.forecast, needs="parts"),
    "csrl_train": PipelineFunction("model", steps.train),
    "csrl_accuracy": PipelineFunction("accuracy", steps.backtest),
    "csrl_backtest": PipelineFunction("costs", steps.backtest),
    "csrl_select_features": PipelineFunction("selected_features", steps.forecast),
    "csrl_checks": PipelineFunction("checks", steps.check),
    "csrl_anomalies": PipelineFunction("anomalies", steps.history, looks_ahead=False),
    "csrl_boruta": Block(Boruta),
    "csrl_fit": Block(Fit),
    "csrl_predict": Block(Predict),
}

# A UDF is visible to a whole database but dies with the connection that made it, so each connection has its own.
_prefixes: WeakKeyDictionary[duckdb.DuckDBPyConnection, str] = WeakKeyDictionary()
_numbers = count(1)


def register(connection: duckdb.DuckDBPyConnection) -> None:
    """Adds `csrl_forecast` and the other SQL functions to this connection. Nothing is written to its database."""
    if connection not in _prefixes:
        prefix = f"_csrl_{next(_numbers)}"
        for name, function in FUNCTIONS.items():
            _add_udfs(connection, f"{prefix}_{name}", function)
        _prefixes[connection] = prefix
    connection.execute(render("functions/table_macros", prefix=_prefixes[connection], functions=FUNCTIONS))
    connection.execute(render("functions/cost_macros"))


def _add_udfs(connection: duckdb.DuckDBPyConnection, name: str, function: TableFunction) -> None:
    selected, answered = (
        connection.sqltype(f"struct(value {kind}, problem varchar)") for kind in ("varchar", function.returns)
    )
    outcome_type = connection.sql(f"select null::{answered}").to_arrow_table().schema.types[0]

    # These have no annotations, which DuckDB would read as SQL types.
    def select(request):  # type: ignore[no-untyped-def]
        relay_ctrl_c(answer)  # Notebooks reset the handler before each cell.
        given, first = _given(request), function.parameters[0]
        if first not in given:  # This must bind, since DuckDB 1.5 tries a new macro with every argument NULL.
            return {"value": f"select error({text(f'{first} must name a table, and is NULL.')})", "problem": None}
        try:
            return {"value": function.select(given, Call(f"{name}_answer", request)), "problem": None}
        except InputError as error:
            return {"value": None, "problem": str(error)}

    def answer(requests, inputs):  # type: ignore[no-untyped-def]
        try:
            values = function.answer(_given(requests[0].as_py()), inputs.combine_chunks())
        except InputError as error:
            return pa.array([{"problem": str(error)}] * len(inputs), outcome_type)
        fields = [values.cast(outcome_type[0].type), pa.nulls(len(values), outcome_type[1].type)]
        return pa.StructArray.from_arrays(fields, fields=list(outcome_type))

    options: dict[str, Any] = {"type": "arrow", "null_handling": "special", "side_effects": True}
    connection.create_function(f"{name}_select", select, [connection.sqltype("varchar")], selected)
    connection.create_function(f"{name}_answer", answer, None, answered, **options)
    relay_ctrl_c(answer)  # The connection lets go of its UDFs when it closes.


def _given(request: str) -> dict[str, Any]:
    return {name: value for name, value in json.loads(request).items() if value is not None}
