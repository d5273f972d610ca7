"""Functions in a PostgreSQL schema. csrl knows its own by a mark at the end of their comments."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from csrl_duck.engine.templates import identifier, render
from csrl_duck.store.postgres import run_script


@dataclass(frozen=True)
class Routine:
    name: str
    parameters: dict[str, str]
    required: int
    """So many of the first parameters have no default."""
    returns: str
    traits: str
    body: str
    comment: str

    @property
    def shape(self) -> str:
        """A digest of what `create or replace` cannot change."""
        return hashlib.sha256(repr((self.name, self.parameters, self.required, self.returns)).encode()).hexdigest()[:12]


def column_list(columns: Iterable[tuple[str, str]]) -> str:
    return ", ".join(f"{identifier(name)} {type_}" for name, type_ in columns)


def names_of_others(cursor: Any, schema: str) -> set[str]:
    """Those of the functions that csrl did not make, or may not replace."""
    return {name for name, _, comment, is_owned in _found(cursor, schema) if not (is_owned and "(csrl's " in comment)}


def define(cursor: Any, schema: str, routines: Iterable[Routine], family: str) -> None:
    for routine in routines:
        comment = f"{routine.comment} (csrl's {family}: {routine.shape})"
        run_script(cursor, render("publish/postgres_routine", schema=schema, routine=routine, comment=comment))


def drop_outdated(cursor: Any, schema: str, wanted: Sequence[Routine], family: str) -> None:
    """Drops the family's functions that are no longer wanted, or have another shape."""
    marks = {f"{routine.shape})" for routine in wanted}
    for name, arguments, comment, is_owned in _found(cursor, schema):
        _, is_of_family, mark = comment.rpartition(f"(csrl's {family}: ")
        if is_of_family and is_owned and mark not in marks:
            run_script(cursor, f"drop function {identifier(schema)}.{identifier(name)}({arguments})")


def _found(cursor: Any, schema: str) -> list[tuple[str, str, str, bool]]:
    cursor.execute(render("publish/postgres_routines", schema=schema))
    return cursor.fetchall()
