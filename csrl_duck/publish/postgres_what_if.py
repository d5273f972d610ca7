"""The stored macros, as functions in PostgreSQL's own SQL. They need no extension and no superuser."""

from collections.abc import Iterator
from typing import Any

from csrl_duck.engine.templates import identifier, render
from csrl_duck.publish.edition import Edition
from csrl_duck.publish.postgres_owner import read_schema
from csrl_duck.publish.postgres_routines import Routine, column_list, define, drop_outdated, names_of_others
from csrl_duck.store.postgres import POSTGRES_TYPES
from csrl_duck.store.views import macro_context

_FAMILY = "what-if"
_TYPES = {"quantiles": "float8[]", "whole": "boolean", "item_keys": "text[]", "first_date": "date", "last_date": "date"}
_SCALARS = ("demand_quantile", "best_quantity", "expected_cost")
_TABLES_READ = {
    "what_if": {"items", "forecasts", "distributions"},
    "what_if_totals": {"items", "forecasts", "total_distributions"},
    "what_if_price": {"items", "forecasts", "distributions", "elasticities", "price_responses"},
}
_REFUSE = Routine(
    "refuse",
    {"message": "text"},
    1,
    "boolean",
    "language plpgsql volatile",
    "begin raise invalid_parameter_value using message = message; end",
    "Raises an error.",
)


def define_what_ifs(edition: Edition, cursor: Any, schema: str, published: set[str]) -> None:
    """Those whose tables are published."""
    routines = list(_routines(edition, cursor, schema, published))
    if taken := sorted(names_of_others(cursor, schema) & {routine.name for routine in routines}):
        edition.work.progress.warn(f"PostgreSQL gets no what-ifs, since {schema}.{taken[0]} is not csrl's to replace.")
        routines = []
    drop_outdated(cursor, schema, routines, _FAMILY)
    define(cursor, schema, routines, _FAMILY)


def _routines(edition: Edition, cursor: Any, schema: str, published: set[str]) -> Iterator[Routine]:
    if not (names := [name for name, tables in _TABLES_READ.items() if tables <= published]):
        return
    context = macro_context(edition.runs) | {"postgres_schema": schema}
    key_types = {key.name: read_schema(cursor, schema)["items"].types[key.name] for key in context["keys"]}
    macros = {name: rest for name, *rest in edition.work.rows("publish/macros")}
    yield _REFUSE
    for name in (*_SCALARS, *names):
        given, comment = macros[name]
        parameters = {each: _TYPES.get(each, "float8") for each in given if each != "database"}
        if name in _SCALARS:
            body = render(f"publish/routines/{name}", **context)
            yield Routine(name, parameters, len(parameters), "float8", "language sql immutable strict", body, comment)
        else:
            rows = edition.work.db.sql(f"from edition.csrl.{identifier(name)}(database := 'edition')")
            columns = zip(rows.columns, map(str, rows.types), strict=True)
            returns = column_list((each, key_types.get(each) or POSTGRES_TYPES[type_]) for each, type_ in columns)
            body = render(f"store/what_if/{name}", **context)
            yield Routine(name, parameters, 0, f"table ({returns})", "language sql stable set jit = off", body, comment)
