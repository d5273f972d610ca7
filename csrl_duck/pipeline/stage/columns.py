"""The one way in which a table beside the sales takes its columns.

A key that the config leaves out takes the column of its own name. A column that only looks like such a key is
questioned, and every other that has no role is listed.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from difflib import SequenceMatcher
from typing import Any, TypeVar

from csrl_duck.config.section import bare, words
from csrl_duck.config.source import Source
from csrl_duck.config.stock import OF_THE_SHELF
from csrl_duck.config.table import Table
from csrl_duck.config.units import QUANTITY_WORD, TIME_WORD, Measured, other_unit_in, with_unit_apart
from csrl_duck.errors import InputError
from csrl_duck.pipeline.findings import Severity
from csrl_duck.sources import Reader
from csrl_duck.sources.findings import Findings

T = TypeVar("T", bound=Table)

# Names that are this alike differ by a slip of the hand, as `lead_tiem` does. `end` and `vend` do not count.
_SLIP = 0.87
_UNLESS_IGNORED = "To leave a column unused, list it in `ignore`."


def headers_of(reader: Reader, table: Table, section: str) -> list[str]:
    """The table's column names; none if the section has no table."""
    try:
        return reader.columns(table) if table.given else []
    except InputError as error:
        raise InputError(*(f"[{section}] {problem}" for problem in error.problems)) from None


def take_columns(reader: Reader, table: T, section: str) -> T:
    """The section with its columns filled in, once those that are left over are listed."""
    headers = headers_of(reader, table, section)
    table = with_columns(reader, table, section, spare(headers, table, reader.config.sales.item))
    note_unused(reader, table, section, headers)
    return table


def spare(headers: Sequence[str], table: Table, others: Iterable[str] = ()) -> list[str]:
    """The columns to which neither the section nor `others` give a role. In a wide sheet every column has one."""
    taken = set(map(bare, (*_names_in(table), *others)))
    return [name for name in headers if bare(name) not in taken] if table.layout == "long" else []


def with_columns(reader: Reader, table: T, section: str, offered: Sequence[str], without: Sequence[str] = ()) -> T:
    """The section, in which each key that is left out, but for those `without`, names its column among `offered`."""
    left_out = [key for key in table.optional_columns() if key not in without and not _is_set(table, key)]
    found = {key: names[0] for key in left_out if len(names := named_for(table, key, offered)) == 1}
    table = table.model_copy(update=found)
    problems = [
        f'{section}: the column {name!r} may be its {key}. If so, write {key} = "{name}"; if not, list it in `ignore`.'
        for key in left_out
        for name in offered
        if key in table.optional_columns() and key not in found
        if name not in found.values() and _looks_like(table, key, name)
    ]
    if problems := problems + list(_unit_doubts(table, section, reader.config.sales.demand)):
        raise InputError(*problems)
    taken = [f"{name} as {key}" for key, name in found.items()]
    Findings(reader.work, section).note("columns taken by their names", len(taken), taken, _UNLESS_IGNORED)
    return table


@contextmanager
def telling_of_taken(stated: T, completed: T, section: str) -> Iterator[None]:
    """A fault in a column that the config never names would otherwise be a puzzle."""
    try:
        yield
    except InputError as error:
        taken = {getattr(completed, key) for key in stated.optional_columns() if not _is_set(stated, key)}
        if at_fault := sorted(repr(name) for name in taken if isinstance(name, str) and repr(name) in str(error)):
            hint = f"{section}: {', '.join(at_fault)} was taken by its name. {_UNLESS_IGNORED}"
            raise InputError(*error.problems, hint) from None
        raise


def named_for(table: Table, key: str, headers: Sequence[str]) -> list[str]:
    """The columns that have a key's own name, perhaps with a unit: `Lead Time`, `lead_time_days` or `lead_days`."""
    column = table.optional_columns()[key]
    if not column.by_name or any(re.fullmatch(column.unless_beside, bare(name)) for name in headers):
        return []
    exact = [name for name in headers if bare(name) == bare(key)]
    times, quantities = (table.times, table.quantities) if isinstance(table, Measured) else ((), ())
    unit = TIME_WORD if key in times else QUANTITY_WORD if key in quantities else re.compile(column.suffix)
    # With a unit beside it, "time" goes without saying.
    stems = (bare(key), bare(key).removesuffix("time"))
    parted = {name: with_unit_apart(name) for name in headers}
    return exact or [name for name, text in parted.items() if unit.search(text) and bare(unit.sub("", text)) in stems]


def note_unused(
    reader: Reader, table: Table, section: str, headers: Sequence[str], severity: Severity = "info"
) -> None:
    """One file may serve several sections, so a column that any of them names or would take has a role."""
    config, findings = reader.config, Findings(reader.work, section)
    sections = [each for each in (*dict(config).values(), *config.plans) if isinstance(each, Table)]
    unused = spare(headers, table, (name for each in sections for name in _names_in(each)))
    readers = [(table, key) for key in table.optional_columns()] + [
        (each, key)
        for each in sections
        for key in each.optional_columns()
        if type(each) is not type(table)
        if each.same_rows(table) or (each is config.stock and section == "items" and key not in OF_THE_SHELF)
    ]
    named = [(name, each, key) for each, key in readers for name in named_for(each, key, unused)]
    overruled = [name for name, each, key in named if _is_set(each, key)]
    action = "Not used. Remove that key from the config, or list the column in `ignore`."
    findings.note("columns that the config overrules", len(overruled), overruled, action, "warning")
    theirs = [name for name, each, _ in named if each is not table]
    unused = [name for name in unused if name not in (*overruled, *theirs)]
    action = "Not used. Name any that matter in the config, and list the others in `ignore`."
    findings.note("columns with no role", len(unused), unused, action, severity)


def _is_set(table: Table, key: str) -> bool:
    return key in table.model_fields_set and getattr(table, key) is not None


def _names_in(table: Table) -> Iterator[str]:
    """Every text in a section that could be a column's name."""
    plumbing = {*Source.model_fields, *Measured.model_fields} - {"ignore", "date_parts"}
    return _texts(table.model_dump(exclude=plumbing))


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | tuple):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _texts(part)


def _looks_like(table: Table, key: str, name: str) -> bool:
    alike = re.search(table.optional_columns()[key].look_alikes, words(name))
    return bool(alike or named_for(table, key, [name]) or SequenceMatcher(None, bare(key), bare(name)).ratio() >= _SLIP)


def _unit_doubts(table: Table, section: str, demand: str) -> Iterator[str]:
    """A name that gives a time is believed. Cases, though, may be what the sales count too."""
    for term in table.quantities if isinstance(table, Measured) else ():
        name, stated = getattr(table, term), isinstance(table, Measured) and term in table.measured_in
        if isinstance(name, str) and not stated and (unit := other_unit_in(name, demand)):
            yield (
                f"{section}: {name!r} seems to count {unit}, and the sales' {demand!r} does not. "
                f'Write measured_in = {{ {term} = "packs" }} if it counts packs of pack_size, or "units" if it counts '
                "as the sales do. Convert any other unit with a `query`."
            )
