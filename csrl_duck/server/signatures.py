"""The forecasting functions as PostgreSQL sees them, worked out from the one list of functions."""

from collections.abc import Mapping, Sequence
from datetime import date
from types import UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

from csrl_duck.api.options import Options
from csrl_duck.api.registration import FUNCTIONS
from csrl_duck.api.requests import Frame, Source
from csrl_duck.api.table_functions import PipelineFunction

FORECASTING = {name: function for name, function in FUNCTIONS.items() if isinstance(function, PipelineFunction)}
COLUMN_SUFFIX = "_col"

# These can name files, and start downloads.
_WITHHELD = ("settings", "pretrained")
_TYPES: dict[Any, str] = {
    Frame: "regclass",
    Sequence: "text[]",
    Mapping: "jsonb",
    date: "date",
    bool: "boolean",
    int: "bigint",
    float: "double precision",
}


def parameters_of(function: PipelineFunction) -> dict[str, str]:
    """Each one's type. One that is a number or a column becomes two, such as `over_cost` and `over_cost_col`."""
    hints, types = get_type_hints(Options) | {"sales": Source}, {}
    for name in (name for name in function.parameters if name not in _WITHHELD):
        choices = get_args(hints[name]) if get_origin(hints[name]) in (Union, UnionType) else [hints[name]]
        kinds = [get_origin(choice) or choice for choice in choices]
        types[name] = next((_TYPES[kind] for kind in kinds if kind in _TYPES), "text")
        if float in kinds and str in kinds:
            types[name + COLUMN_SUFFIX] = "text"
    return types


def signatures() -> list[dict[str, Any]]:
    return [
        {
            "name": name,
            "comment": function.table.comment,
            "parameters": list(parameters_of(function).items()),
            "has_keys": function.table.per_item,
            "columns": [(column.name, column.type) for column in function.layout().results.values()],
        }
        for name, function in FORECASTING.items()
    ]
