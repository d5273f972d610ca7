"""Reads the planner's overrides, and finds the items and periods that each covers."""

from collections.abc import Sequence
from dataclasses import replace

from csrl_duck.config.planning import Overrides
from csrl_duck.config.section import bare
from csrl_duck.engine.steps import run
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError
from csrl_duck.field import Field
from csrl_duck.pipeline.findings import errors, look, note
from csrl_duck.pipeline.stage.columns import headers_of
from csrl_duck.pipeline.stage.side_tables import digest
from csrl_duck.sources import Column, Reader

_FAULTS = {
    "amount": "give either units or a factor, of 0 or more, for {}.",
    "dates": "the end is before the start for {}. Correct the dates.",
}


def read_overrides(work: Workspace, reader: Reader, given: Overrides, fields: Sequence[Field]) -> tuple[Field, ...]:
    """Leaves `raw_overrides`, and returns those of the keys and attributes that it has."""
    headers = {bare(name): name for name in headers_of(reader, given, "overrides")}
    columns = [Column(headers.pop(bare(given.start), given.start), "start", "date")]
    optional = (
        Column(given.end, "until", "date", optional=True),
        Column(given.units, "units", "number"),
        Column(given.factor, "factor", "number"),
        Column(given.reason, "reason", "text", optional=True),
    )
    columns += [replace(each, name=name) for each in optional if (name := headers.pop(bare(each.name), None))]
    chosen = {field: name for field in fields if (name := headers.pop(bare(field.name), None))}
    # A column that chooses items, but was not understood, would send its overrides to every item.
    if strange := [name for key, name in headers.items() if key not in map(bare, given.ignore)]:
        raise InputError(
            f"overrides: the column {strange[0]!r} is not a key or an attribute ({', '.join(f.name for f in fields)}). "
            "Add it to items.attributes, or to overrides.ignore if it is only a remark."
        )
    columns += [Column(name, field.column, "text", optional=True) for field, name in chosen.items()]
    reader.read(given, columns, "raw_overrides", "overrides")
    return tuple(chosen)


def match_overrides(work: Workspace, chosen: Sequence[Field]) -> None:
    """Needs the staged `items` and `calendar`."""
    steps = ("stage/overrides/overrides", "stage/overrides/override_items", "stage/overrides/override_cells")
    run(work, *steps, chosen=chosen, given=work.table("raw_overrides").columns)
    found = look(work, "odd_overrides", _FAULTS)
    problems = [f"overrides: {_FAULTS[kind].format(examples)}" for kind, (_, examples) in found.items()]
    overlap = "overrides: these overlap and disagree: {}. Keep one of each pair, or part their items or dates."
    if problems := problems or errors(work, "conflicting_overrides", overlap):
        raise InputError(*problems)
    note(
        work, "unmatched_overrides", "warning", "Overrides that match nothing", "Not used. Check their items and dates."
    )
    digest(work, "override_cells", ["t", "override"])
