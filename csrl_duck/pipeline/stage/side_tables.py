"""Tables beside the sales, whose rows belong to items by all of their keys, by some, or by none."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from csrl_duck.config.section import fold
from csrl_duck.config.table import Keyed
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError
from csrl_duck.field import Field
from csrl_duck.pipeline.findings import Severity, note
from csrl_duck.pipeline.stage.columns import headers_of
from csrl_duck.sources import Column, Reader


@dataclass(frozen=True)
class SideTable:
    """A work table whose `keys` are named, typed and spelt as in `item_keys`.

    In SQL, `macros.belongs(side, "rows", "item_keys")` of macros/staging.sql is the condition that joins the two.
    """

    table: str
    section: str
    keys: tuple[Field, ...]
    fields: tuple[Field, ...]

    def has(self, column: str) -> bool:
        return any(field.column == column for field in self.fields)

    def lacks(self, keys: Sequence[str]) -> list[str]:
        return [name for name in keys if name not in (key.name for key in self.keys)]


def read_side_table(
    work: Workspace,
    reader: Reader,
    source: Keyed,
    keys: Sequence[Field],
    columns: Sequence[Column],
    table: str,
    section: str,
    groups: Sequence[Field] = (),
    keyless: bool = False,
) -> SideTable:
    """Reads `columns`, and whichever of the sales `keys` the source has, into `table`.

    `groups` are further keys, which are columns of the items table. A table with a date may have no key at all,
    as may one that is `keyless`.
    """
    keys = keys if reader.config.sales.item else ()
    names = _key_names(reader, source, keys, columns, section)
    ours = (*(key for key in keys if key.name in names), *groups)
    if keys and not (ours or keyless or _is_dated(columns)):
        # Reading first lets the reader name a missing file or column too.
        reader.read(source, columns, table, section)
        raise InputError(f"{section}: the table has no column {_either(keys)}. {_cure(keys)}.")
    wanted = [Column(names.get(key.name, key.name), key.column, "key") for key in ours]
    read = reader.read(source, [*wanted, *columns], table, section)
    side = SideTable(table, section, ours, tuple(read[len(ours) :]))
    pairs = [
        (key, replace(key, type=theirs.type), "raw_items" if key in groups else "item_keys")
        for key, theirs in zip(ours, read, strict=False)
    ]
    work.create("stage/inputs/respelled", table, side=side, pairs=pairs)
    return side


def note_unmatched(work: Workspace, side: SideTable, severity: Severity = "info") -> None:
    """Counts the rows that belong to none of the staged `items`."""
    if side.keys:
        note(work, "unmatched_keys", severity, f"Rows of {side.section} match no item", "Not used.", side=side)


def digest(work: Workspace, table: str, columns: Sequence[str] = ()) -> None:
    """Makes a run with other rows in this table no repeat of this one."""
    columns = columns or [name for name in work.table(table).columns if name != "item"]
    work.create("stage/series/digest", "input_summary", rows=table, columns=columns)


def _key_names(
    reader: Reader, source: Keyed, keys: Sequence[Field], columns: Sequence[Column], section: str
) -> dict[str, str]:
    try:
        stated = source.key_names(tuple(key.name for key in keys))
    except ValueError as error:
        raise InputError(f"{section}.item: {error}") from None
    if isinstance(source.item, tuple):
        return stated
    headers = {fold(header): header for header in headers_of(reader, source, section)}
    shared = {key.name: key.name for key in keys if fold(key.name) in headers}
    if stated:
        return shared | stated
    absent = [key for key in keys if key.name not in shared]
    used = {fold(name) for name in (*shared, *(column.name for column in columns))}
    ignored = set(map(fold, source.ignore))
    spare = [header for name, header in headers.items() if name not in used | ignored]
    dated = source.layout == "long" and _is_dated(columns)
    # A key under another name would pass unseen, and one item's promotion would go to all.
    if dated and absent and spare and used <= set(headers):
        listed = ", ".join(f'"{name}"' for name in shared)
        raise InputError(
            f"{section}: the table has no column {_either(absent)}, but has {spare[0]!r}. {_cure(absent)}; "
            f"if its rows hold for every {absent[-1].name}, write item = [{listed}]."
        )
    return shared


def _is_dated(columns: Sequence[Column]) -> bool:
    """Whether each row is for a date. A launch or an expiry is only a fact about the row."""
    return any(column.alias == "date" for column in columns)


def _either(keys: Sequence[Field]) -> str:
    return " or ".join(repr(key.name) for key in keys)


def _cure(keys: Sequence[Field]) -> str:
    return f'If a key has another name there, write item = {{ {keys[-1].name} = "its name" }}'
