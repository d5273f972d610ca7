"""The published schema, as the datasets that the dashboard reads."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from csrl_duck.engine.templates import identifier, text, to_sql
from csrl_duck.errors import InputError
from csrl_duck.field import Field
from csrl_duck.publish.postgres_owner import read_schema
from csrl_duck.store.catalog import Layout, declared, layout_of
from csrl_duck.store.naming import result_name
from csrl_duck.store.postgres import connect, failure

# A number with more values than this is a measure, such as a price, and would make a useless filter.
_MOST_NUMBERS = 30
_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("datasets")),
    autoescape=True,
    finalize=to_sql,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters.update(identifier=identifier, text=text)


class Dataset(NamedTuple):
    sql: str
    types: dict[str, str]


@dataclass(frozen=True)
class Published:
    schema: str
    filters: dict[str, str]
    """The columns of `items` to filter by, under the names that they have in every dataset."""
    datasets: dict[str, Dataset]


def read_published(url: str, schema: str, charts: Iterable[dict[str, Any]]) -> Published:
    """With the datasets of those charts for which there are data."""
    with connect(url) as connection, connection.cursor() as cursor:
        try:
            keys = _keys(cursor, schema)
            filters = {f"filter_{number}": name for number, name in enumerate(_filters(cursor, schema, keys), 1)}
            context = {
                "schema": schema,
                "filters": filters,
                "columns_of": lambda table: list(Layout(declared()[table]).results),
                "public": lambda column, table: result_name(column, keys if declared()[table].per_item else []),
            }
            datasets = {chart["dataset"] for chart in charts if _has_data(cursor, schema, keys, chart.get("needs"))}
            return Published(schema, filters, {name: _dataset(cursor, name, context) for name in sorted(datasets)})
        except connection.Error as error:
            lead = (
                "The dashboard needs every table, so leave out publish.tables and run `csrl publish`. PostgreSQL said"
            )
            raise failure(error, lead, InputError) from None


def _has_data(cursor: Any, schema: str, keys: list[Field], needs: str | None) -> bool:
    if not needs:
        return True
    table, column = needs.split(".")
    cursor.execute(f"select count({identifier(result_name(column, keys))}) from {identifier(schema)}.{table}")
    return cursor.fetchall() != [(0,)]


def _keys(cursor: Any, schema: str) -> list[Field]:
    cursor.execute(f"select config from {identifier(schema)}.runs where is_current and command = 'run'")
    if not (found := cursor.fetchall()):
        raise InputError(f"schema {schema} has no forecasts yet. Run `csrl run`.")
    return [Field(name, name) for name in json.loads(found[0][0])["sales"]["item"]]


def _filters(cursor: Any, schema: str, keys: list[Field]) -> list[str]:
    results = {"run_id", *layout_of(declared()["items"], keys).results}
    filters = []
    for name, type_ in sorted(read_schema(cursor, schema)["items"].types.items()):
        if name not in results:
            cursor.execute(f"select count(distinct {identifier(name)}) from {identifier(schema)}.items")
            [(values,)] = cursor.fetchall()
            if values and (type_ != "double precision" or values <= _MOST_NUMBERS):
                filters.append(name)
    return filters


def _dataset(cursor: Any, name: str, context: dict[str, Any]) -> Dataset:
    sql = _TEMPLATES.select_template([f"{name}.sql", "_table.sql"]).render(context, name=name).strip()
    cursor.execute(f"select * from ({sql}) as dataset limit 0")
    return Dataset(sql, {column.name: _type(str(column.type)) for column in cursor.fetch_arrow_table().schema})


def _type(arrow_type: str) -> str:
    kinds = {"date": "DATE", "timestamp": "TIMESTAMP", "string": "TEXT", "bool": "BOOLEAN"}
    return next((kind for start, kind in kinds.items() if arrow_type.startswith(start)), "DOUBLE PRECISION")
