"""Checks the SQL expressions of `[features.custom]` and `[scenarios]`."""

import re
from collections.abc import Mapping
from dataclasses import replace

import duckdb

from csrl_duck.engine.templates import render
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError
from csrl_duck.field import Field
from csrl_duck.panel import Custom, Expression, Panel
from csrl_duck.pipeline.findings import record
from csrl_duck.pipeline.stage.expressions import Judge


def checked(panel: Panel, expressions: Mapping[str, str], setting: str) -> Custom:
    """Each is also tried on the staged data, so that no error waits for the fitting."""
    work, table = panel.tables, _table(panel)
    judge = Judge(work, [column.name for column in table.columns], [key.name for key in table.keys], table.date.name)
    features, problems = [], []
    for name, expression in expressions.items():
        try:
            features.append(_checked(work, judge, table, Expression(name, expression)))
        except InputError as error:
            problems.append(f"{setting}: {name!r} {error}")
    if problems:
        raise InputError(*problems)
    return replace(table, expressions=tuple(features))


def _table(panel: Panel) -> Custom:
    sales = panel.config.sales
    date, afterwards = Field(sales.date, "date"), [Field(sales.demand, "demand"), *panel.past]
    taken = {field.name.lower() for field in (*panel.keys, date, *panel.known, *afterwards)}
    if sales.available and sales.available.lower() not in taken:
        afterwards.append(Field(sales.available, "available"))
        taken.add(sales.available.lower())
    attributes = [field for field in panel.attributes if field.name.lower() not in taken]
    return Custom(panel.keys, date, (*panel.known, *attributes), tuple(afterwards))


def _checked(work: Workspace, judge: Judge, table: Custom, feature: Expression) -> Expression:
    if not feature.name.strip():
        raise InputError("needs a name.")
    alone = replace(table, expressions=(feature,))
    read = judge.columns_read(render("features/custom/custom_expression", custom=alone))
    try:
        [(values,)] = work.rows("features/custom/custom_check", custom=alone)
    except (duckdb.ProgrammingError, duckdb.DataError, duckdb.NotSupportedError) as error:
        reason = " ".join(re.split(r"\n\s*(?:LINE \d|Candidate)", str(error))[0].split())
        raise InputError(f"cannot be worked out as a number. DuckDB said: {reason}") from None
    if not values:
        action = "It is NULL in every period, so no model can use it."
        record(work, "warning", "Empty custom feature", 1, feature.name, action)
    at_origin = any(column.name.lower() in read for column in table.afterwards)
    return feature._replace(at_origin=at_origin, columns=frozenset(read))
