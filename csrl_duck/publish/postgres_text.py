"""Text that PostgreSQL cannot store: a NUL, or a character that the database's encoding lacks.

Such a character is published as its escape. To refuse it would hold back every other item's results, for as long
as a past cost or a failed run's message still has it.
"""

from collections import defaultdict
from typing import Any

import pyarrow as pa

from csrl_duck.engine.templates import text
from csrl_duck.publish.edition import Edition

_ENCODINGS_OF_EVERYTHING = ("UTF8", "SQL_ASCII")
_UNTRANSLATABLE = "22P05"
_EXAMPLES = 3


class Alphabet:
    """Which of an edition's characters a database can store. It must be made before anything is written."""

    def __init__(self, edition: Edition, cursor: Any) -> None:
        cursor.execute("select current_setting('server_encoding')")
        [(self.encoding,)] = cursor.fetchall()
        lacks_some = self.encoding not in _ENCODINGS_OF_EVERYTHING
        cells, characters = [], set()
        for table in edition.tables():
            columns = edition.columns(table)
            characters |= set(table.comment).union(*(name + (comment or "") for name, _, comment in columns))
            if types := {name: type_ for name, type_, _ in columns if type_.startswith("VARCHAR")}:
                pattern = r"[^\x01-\x7f]" if lacks_some else r"\x00"
                found = edition.work.rows("publish/doubtful_text", table=table.name, types=types, pattern=pattern)
                cells += [(table.name, name, value) for name, value in found]
        characters = characters.union(*(value for _, _, value in cells))
        lacking = [each for each in characters if lacks_some and not each.isascii() and not _can_store(cursor, each)]
        self._escapes = {ord(each): each.encode("unicode_escape").decode() for each in ["\0", *lacking]}
        self._columns: dict[str, set[str]] = defaultdict(set)
        self._escaped = set()
        for table_name, name, value in cells:
            if self.spell(value) != value:
                self._columns[table_name].add(name)
                self._escaped.add(value)

    def spell(self, value: str) -> str:
        return value.translate(self._escapes)

    def spell_rows(self, table: str, rows: pa.RecordBatchReader) -> pa.RecordBatchReader:
        def spelt(value: Any) -> Any:
            return list(map(spelt, value)) if isinstance(value, list) else value and self.spell(value)

        def spelt_batch(batch: pa.RecordBatch) -> pa.RecordBatch:
            for place, field in enumerate(batch.schema):
                if field.name in self._columns[table]:
                    batch = batch.set_column(place, field, pa.array(spelt(batch[place].to_pylist()), field.type))
            return batch

        return pa.RecordBatchReader.from_batches(rows.schema, map(spelt_batch, rows)) if self._columns[table] else rows

    @property
    def warning(self) -> str | None:
        # Longer values, such as findings, mostly quote the keys.
        shortest = sorted(self._escaped, key=lambda value: (len(value), value))[:_EXAMPLES]
        if not (examples := ", ".join(f"{value!r} as {self.spell(value)}" for value in shortest)):
            return None
        return (
            f"PostgreSQL cannot store a NUL, or a character that its encoding ({self.encoding}) lacks, "
            f"so it has {examples}. Correct that text, or for other scripts publish to a database in UTF8."
        )


def _can_store(cursor: Any, character: str) -> bool:
    """The server is asked, since Python lacks some of its encodings, and differs on others."""
    try:
        cursor.execute(f"select {text(character)}::text")
        cursor.fetchall()
    except cursor.connection.Error as error:
        if error.sqlstate != _UNTRANSLATABLE:
            raise
        cursor.connection.rollback()
        return False
    return True
