"""Writes the reference pages and sql/README.md from the code: `python -m docs.write_reference`.

A test fails when a page differs from what this writes.
"""

from collections.abc import Callable, Iterator
from enum import Enum
from pathlib import Path
from typing import Any

import typer.main
from pydantic import BaseModel
from pydantic.fields import FieldInfo

from csrl_duck.cli import app
from csrl_duck.config import Config
from csrl_duck.config.source import Source
from csrl_duck.config.table import Keyed
from csrl_duck.sources import spellings
from csrl_duck.store.catalog import Table, declared
from csrl_duck.store.naming import RESERVED
from docs.markdown import code, fields_table, first_sentence, parts, row, table
from docs.write_functions import functions_page
from docs.write_limits import limits_page
from docs.write_steps import steps_page

_CONFIG_INTRO = """\
# Config

A project is a `csrl.toml`. Only `[sales]`, `[costs]` and a horizon are required, and `csrl init FILE` writes them.
Paths are relative to the file. `--set section.key=value` overrides a value for one command.

```toml
[sales]
source = "sales.parquet"
item = ["store", "sku"]
date = "day"
demand = "units"

[costs]
over = 1
under = 4

[forecast]
horizon = 14
```
"""
_COMMANDS_INTRO = """\
# Commands

Results go to standard output, progress and messages to standard error.

| Exit code | Meaning |
|---|---|
| 0 | Done. |
| 2 | Bad config or data, or a guard has tripped. The stored results are unchanged, and a retry gives the same. |
| 75 | The database or PostgreSQL is busy. Try again later. |
| 130 | Stopped by Ctrl-C or SIGTERM. |
| 1 | Anything else, such as a full disk, an unreachable server or a failed publish. |
"""
_TABLES_INTRO = """\
# Tables

Results land in the schema `csrl`, which any DuckDB client from 1.4.2 reads without Python. Each table shows the latest
finished run of the command that fills it. `csrl_history` has the same tables with every run that is kept.

Every table has `run_id`. *Item* stands for your own key columns, under their own names and types. A table that has them
ends with `item_key`, the same keys as one text. [Clashing names](bi.md#clashing-names) get a prefix.
"""


def config_page() -> Iterator[str]:
    yield _CONFIG_INTRO
    sections = {name: section for name, field in Config.model_fields.items() if (section := _section(field))}
    order = [
        "sales",
        "items",
        "costs",
        "plans",
        "availability",
        "verdicts",
        "forecast",
        "overrides",
        "scenarios",
        "features",
        "model",
        "stock",
    ]
    yield from _keys("Top level", {"database": Config.model_fields["database"]})
    for name in [*order, *(name for name in sections if name not in order)]:
        section = sections[name]
        shared = next((base for base in (Keyed, Source) if issubclass(section, base)), None)
        own = {
            key: field for key, field in section.model_fields.items() if not shared or key not in shared.model_fields
        }
        yield from _keys(f"`[{name}]`", own, "Also the [source keys](#source-keys)." if shared else "")
    yield from _keys("Source keys", Keyed.model_fields, "Every section that reads a table takes these.")
    yield "## Words in cells\n\nA cell of text may hold these in place of a value, in upper or lower case.\n"
    words = {"Unknown": spellings.MISSING, "True": spellings.YES, "False": spellings.NO}
    yield table(("Meaning", "Words"), ((meaning, code(*each)) for meaning, each in words.items()))


def commands_page() -> Iterator[str]:
    yield _COMMANDS_INTRO
    group: Any = typer.main.get_command(app)
    for name, command in group.commands.items():
        yield f"## `csrl {name}`\n\n{command.help}\n\n| Argument or option | Meaning |\n|---|---|"
        for parameter in command.params:
            is_option = parameter.param_type_name == "option"
            written = parameter.opts[0] if is_option else (parameter.metavar or parameter.name.upper())
            members = type(parameter.default) if isinstance(parameter.default, Enum) else ()
            choices = " or ".join(f"`{member.value}`" for member in members)
            yield row(f"`{written}`", f"{parameter.help} {choices}".strip())
        yield ""


def tables_page() -> Iterator[str]:
    yield _TABLES_INTRO
    results = declared().values()
    yield table(("Table", "In CSV and xlsx by default", "Holds"), map(_summary, results))
    for each in results:
        columns = [(code(column.name), column.type, column.comment) for column in each.columns]
        yield f"## `{each.name}`\n\n{each.comment}\n"
        yield table(("Column", "Type", "Meaning"), [("*item*", "", "")] * each.per_item + columns)
    yield "## Reserved names\n\nA key or attribute with one of these names gets the prefix `item_`.\n"
    yield code(*sorted(RESERVED))


PAGES: dict[str, Callable[[], Iterator[str]]] = {
    "config.md": config_page,
    "commands.md": commands_page,
    "tables.md": tables_page,
    "functions.md": functions_page,
    "limits.md": limits_page,
    "../sql/README.md": steps_page,
}


def text_of(page: str) -> str:
    return "\n".join(PAGES[page]()).rstrip() + "\n"


def _keys(title: str, fields: dict[str, FieldInfo], lead: str = "") -> Iterator[str]:
    yield f"## {title}\n" + (f"\n{lead}\n" if lead else "")
    yield fields_table("Key", fields)


def _summary(result: Table) -> tuple[str, ...]:
    return f"[`{result.name}`](#{result.name})", "yes" * result.spreadsheet, first_sentence(result.comment)


def _section(field: FieldInfo) -> type[BaseModel] | None:
    classes = (part for part in parts(field.annotation) if isinstance(part, type))
    return next((part for part in classes if issubclass(part, BaseModel)), None)


if __name__ == "__main__":
    for name in PAGES:
        (Path(__file__).parent / name).write_text(text_of(name), encoding="utf-8")
