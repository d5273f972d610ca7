"""Judges a user's SQL expression by DuckDB's parse of it: it may read only its own item, and only backwards in time."""

import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal
from functools import cached_property
from typing import Any

import duckdb

from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError, suggest

Node = dict[str, Any]

_EXAMPLE = "Use `over history`, `over last_28` or `over (history rows 6 preceding)`."
_NOT_ONE = "must be one SQL expression, with no alias or other clause."
_OUTSIDE = {"SUBQUERY": "a subquery", "STAR": "* or COLUMNS", "POSITIONAL_REFERENCE": "#", "PARAMETER": "a parameter"}
_LOOKING_AHEAD = {"lead", "fill", "ntile", "percent_rank", "cume_dist"}
_LOOKING_BACK = {"lag", "first_value", "last_value", "nth_value", "row_number", "rank", "dense_rank", "rank_dense"}
# These read the clock or the session, though some DuckDB versions do not list them so.
_UNSTABLE = {
    *("age", "current_localtime", "current_localtimestamp", "current_setting", "getvariable"),
    *("current_date", "current_time", "current_timestamp", "localtime", "localtimestamp"),
}


@dataclass(frozen=True)
class Function:
    aggregate: bool
    unstable: bool
    definitions: list[str]
    """The SQL behind a built-in macro."""


@dataclass(frozen=True)
class Judge:
    work: Workspace
    columns: Collection[str]
    keys: Collection[str]
    date: str

    def columns_read(self, select: str) -> set[str]:
        """The lower-case columns that the one expression of a SELECT reads. Raises InputError if it is not allowed."""
        parsed = self._parse(select)
        if parsed["error"]:
            cure = f" {_EXAMPLE}" if "window" in parsed["error_message"] else ""
            raise InputError(f"is not valid SQL: {parsed['error_message']}.{cure}")
        query = parsed["statements"][0]["node"]
        expressions = query.get("select_list", [])
        if len(parsed["statements"]) != 1 or len(expressions) != 1 or query["modifiers"] or expressions[0].get("alias"):
            raise InputError(_NOT_ONE)
        return set(self._read(expressions[0], frozenset()))

    @cached_property
    def _functions(self) -> dict[str, Function]:
        return {name: Function(*facts) for name, *facts in self.work.rows("features/custom/builtin_functions")}

    def _parse(self, select: str) -> Node:
        [(parsed,)] = self.work.db.execute("select json_serialize_sql(?)", [select]).fetchall()
        return json.loads(parsed)

    def _read(self, node: Node, bound: frozenset[str]) -> Iterator[str]:
        """`bound` holds the parameters of the lambdas around the node."""
        match node["class"]:
            case kind if kind in _OUTSIDE:
                raise InputError(f"uses {_OUTSIDE[kind]}, which could read other items or later periods. Name columns.")
            case "COLUMN_REF":
                yield self._column(node["column_names"][0], bound)
            case "LAMBDA":
                bound |= {part["column_names"][0].lower() for part in _all(node["lhs"]) if "column_names" in part}
            case "WINDOW":
                self._check_window(node)
            case "FUNCTION":
                self._check_function(node["function_name"].lower())
                # In `units.sqrt()` the column stands where a schema would.
                owner = node.get("catalog") or node.get("schema") or "main"
                if owner != "main" or (node.get("schema") and owner in map(str.lower, self.columns)):
                    yield self._column(owner, bound)
        for child in _children(node):
            yield from self._read(child, bound)

    def _column(self, name: str, bound: frozenset[str]) -> str:
        if name.lower() in {*bound, *map(str.lower, self.columns)}:
            return name.lower()
        if name.lower() in _UNSTABLE:
            self._check_function(name.lower())
        raise InputError(f"reads {name!r}, which is not a column that the config names. {suggest(name, self.columns)}")

    def _check_function(self, name: str) -> None:
        if self._is_unstable(name):
            raise InputError(f"uses {name}, whose value does not follow from the data, so runs could not be repeated.")
        if name in ("unnest", "unlist", "generate_subscripts", "regexp_split_to_table"):
            raise InputError(f"uses {name}, which makes rows. A feature is one number for each period.")
        if name in self._functions and self._functions[name].aggregate:
            raise InputError(f"uses {name} with no window, which would read all items and periods. {_EXAMPLE}")

    def _is_unstable(self, name: str, callers: tuple[str, ...] = ()) -> bool:
        function = self._functions.get(name, Function(False, False, []))
        parts = (part for definition in function.definitions for part in _all(self._parse(f"select {definition}")))
        used = {part.get("function_name") or _name(part) or "" for part in parts} - {"", "error", name, *callers}
        return name in _UNSTABLE or function.unstable or any(self._is_unstable(each, (name, *callers)) for each in used)

    def _check_window(self, node: Node) -> None:
        name = node["function_name"].lower()
        if name in _LOOKING_AHEAD:
            raise InputError(f"uses {name}, which reads later periods. Use lag, or an aggregate `over history`.")
        allowed = [*_LOOKING_BACK, *(name for name, function in self._functions.items() if function.aggregate)]
        if name not in allowed:
            raise InputError(f"uses {name}, which is not a window function. {suggest(name, sorted(allowed))}")
        orders = node["orders"]
        if not orders or _name(orders[0]["expression"]) != self.date.lower() or orders[0]["type"] == "DESCENDING":
            raise InputError(f"has a window not in ascending order of {self.date!r}, which reads ahead. {_EXAMPLE}")
        if missing := [key for key in self.keys if key.lower() not in map(_name, node["partitions"])]:
            raise InputError(f"has a window not partitioned by {missing[0]!r}, which reads other items. {_EXAMPLE}")
        if "FOLLOWING" in node["start"] + node["end"]:
            raise InputError(f"has a frame with `following`, which reads later periods. {_EXAMPLE}")
        distances = [node.get("start_expr"), node.get("end_expr"), node.get("offset_expr")]
        if name == "lag":
            arguments = node.get("arguments", [])
            if node.get("arg_orders") or any(each.get("name") or each["expression"].get("alias") for each in arguments):
                raise InputError("gives lag an order or a named argument. Write `lag(column, 7) over history`.")
            distances += [each["expression"] for each in arguments[1:2]]
        if not all(self._looks_back(distance) for distance in distances if distance):
            raise InputError("has a lag or frame whose length is not a constant of 0 or more, which could read ahead.")

    def _looks_back(self, distance: Node) -> bool:
        if set(self._read(distance, frozenset())):
            return False
        select = self._parse("select 1")
        select["statements"][0]["node"]["select_list"] = [distance]
        try:
            [(sql,)] = self.work.db.execute("select json_deserialize_sql(?)", [json.dumps(select)]).fetchall()
            [(length,)] = self.work.db.execute(sql).fetchall()
        except duckdb.Error:
            return False
        length = length.total_seconds() if isinstance(length, timedelta) else length
        return isinstance(length, int | float | Decimal) and length >= 0


def _name(node: Node) -> str | None:
    """The column that a node is, if it is no more than that."""
    return ".".join(node["column_names"]).lower() if node["class"] == "COLUMN_REF" else None


def _children(value: Any) -> Iterator[Node]:
    """The expressions directly under a node, whichever fields this DuckDB keeps them in."""
    for part in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        if isinstance(part, dict) and "class" in part:
            yield part
        else:
            yield from _children(part)


def _all(node: Node) -> Iterator[Node]:
    if "class" in node:
        yield node
    for child in _children(node):
        yield from _all(child)
