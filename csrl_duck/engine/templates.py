"""Renders the Jinja templates under sql/. A bare string is refused, so users' text cannot become SQL."""

from datetime import date, datetime
from functools import cache
from typing import Any, get_args

from jinja2 import Environment, FileSystemBytecodeCache, PackageLoader, StrictUndefined
from markupsafe import Markup

from csrl_duck.config.model import Loss
from csrl_duck.field import Field
from csrl_duck.levels import LEVELS


class Sql(Markup):
    """A fragment that is already SQL."""


def identifier(name: str) -> Sql:
    return Sql('"' + str(name).replace('"', '""') + '"')


def text(value: str) -> Sql:
    return Sql("'" + str(value).replace("'", "''") + "'")


def to_sql(value: Any) -> Markup:
    """A field becomes its work column, a number or date a literal, and a sequence a comma-separated list."""
    match value:
        case Markup():
            return value
        case Field():
            return identifier(value.column)
        case None:
            return Sql("null")
        case bool():
            return Sql("true" if value else "false")
        case int():
            return Sql(str(value) if value >= 0 else f"({value})")
        case float():
            return Sql(f"'{float(value)!r}'::double")
        case datetime():
            return Sql(f"{'timestamptz' if value.tzinfo else 'timestamp'} '{value.isoformat()}'")
        case date():
            return Sql(f"date '{value.isoformat()}'")
        case list() | tuple():
            return Sql(", ".join(to_sql(part) for part in value))
    raise TypeError(f"{value!r} cannot go into SQL as it is: pass it through `identifier`, `text` or `sql`")


@cache
def _environment() -> Environment:
    # Autoescaping marks the output of Jinja macros as SQL; `to_sql` leaves it nothing to escape.
    environment = Environment(
        loader=PackageLoader("csrl_duck.sql", "."),
        autoescape=True,
        finalize=to_sql,
        undefined=StrictUndefined,
        extensions=["jinja2.ext.do"],
        trim_blocks=True,
        lstrip_blocks=True,
        bytecode_cache=FileSystemBytecodeCache(pattern="csrl-%s.cache"),
    )
    environment.filters.update(identifier=identifier, text=text, sql=Sql)
    # sql/store/views/_rows.sql explains `scope`.
    environment.globals.update(levels=LEVELS, losses=get_args(Loss), scope="current")
    return environment


def render(template: str, /, **context: Any) -> str:
    """The SQL of `sql/<template>.sql`."""
    return _environment().get_template(f"{template}.sql").render(context).strip()


def exported(template: str, name: str, /, **context: Any) -> Any:
    """What a template has set under a name, once it is rendered."""
    return getattr(_environment().get_template(f"{template}.sql").make_module(context), name)
