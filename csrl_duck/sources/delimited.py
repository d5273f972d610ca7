"""Text files: CSV, TSV and their gzipped forms."""

import csv
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path

import pyarrow as pa

from csrl_duck.config.source import Source
from csrl_duck.errors import InputError
from csrl_duck.sources import limits
from csrl_duck.sources.header import HEAD_ROWS, Header, check_width, find_header
from csrl_duck.sources.table import Grid

# With more candidates, a few accents among digits are mostly taken for some rare code page.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "gb18030"]
_DELIMITERS = ",;\t|"
_BATCH_CELLS = 200_000


def read_delimited(path: Path, place: str, source: Source, mentioned: frozenset[str]) -> Grid:
    text, encoding = _decode(_unpack(path, place), place, source.encoding)
    head = list(islice(_lines(text, place), HEAD_ROWS))
    declared = re.fullmatch(r'"?sep=(.)"?\s*', head[0]) if head else None
    splits = {
        delimiter: _try_delimiter(head, delimiter, source, mentioned)
        for delimiter in source.delimiter or (declared[1] if declared else _DELIMITERS)
    }
    delimiter = max(splits, key=lambda delimiter: splits[delimiter][1])
    header = splits[delimiter][0]
    rows = _batches(text, place, delimiter, max(1, _BATCH_CELLS // max(1, len(header.names))))
    guessed = None if source.encoding or encoding.startswith("utf") else encoding
    return Grid(place, header.names, header.line, rows, delimiter, guessed)


def _unpack(path: Path, place: str) -> bytes:
    with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as file:
        try:
            # Seeking unpacks a gzip file without keeping it.
            file.seek(limits.MAX_UNPACKED_BYTES)
            if file.read(1):
                raise InputError(f"{place} {limits.TOO_LARGE}")
            file.seek(0)
            return file.read()
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise InputError(f"{place} is not a whole gzip file: {error}. Export it again.") from None


def _decode(data: bytes, place: str, encoding: str | None) -> tuple[bytes, str]:
    """The file as UTF-8, and the encoding that it had."""
    from charset_normalizer import from_bytes

    found = from_bytes(data, cp_isolation=[encoding] if encoding else _ENCODINGS, threshold=1000)
    best = min(found, key=lambda match: match.encoding != "utf_8", default=None)
    if best is None or "\0" in str(best):
        raise InputError(
            f"{place} is not text in {encoding or 'a usual encoding'}. Save it as UTF-8 CSV, xlsx or Parquet, "
            'with the matching file ending, or name its encoding, as in encoding = "utf-16-le".'
        )
    return str(best).encode(), best.encoding


def _lines(text: bytes, place: str) -> Iterator[str]:
    stream = io.TextIOWrapper(io.BytesIO(text), "utf-8-sig", newline="")
    for line in iter(partial(stream.readline, limits.MAX_LINE_CHARACTERS), ""):
        if len(line) == limits.MAX_LINE_CHARACTERS:
            raise InputError(f"{place} has a line of over {len(line):,} characters. Is it a table?")
        yield line


def _try_delimiter(
    head: list[str], delimiter: str, source: Source, mentioned: frozenset[str]
) -> tuple[Header, tuple[int, ...]]:
    """The header that this delimiter gives, and how well it fits: known names, then rows of even length."""
    try:
        rows = list(csv.reader(head, delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        rows = []
    header = find_header(rows, mentioned, source.header)
    width = len(header.names)
    return header, (header.matches, width > 1, sum(len(row) == width for row in rows), width)


def _batches(text: bytes, place: str, delimiter: str, size: int) -> Iterator[pa.Array]:
    # Only a strict reader notices that an unclosed quote has swallowed the rows after it.
    reader = csv.reader(_lines(text, place), delimiter=delimiter, skipinitialspace=True, strict=True)
    batch: list[list[str]] = []
    line = 0
    try:
        for row in reader:
            line += 1
            check_width(place, len(row))
            batch.append(row)
            if len(batch) == size:
                yield pa.array(batch, pa.list_(pa.string()))
                batch = []
    except csv.Error as error:
        raise InputError(
            f'{place}, row {line + 1}: a quoted value is not closed properly ({error}). Write a " inside one as "".'
        ) from None
    yield pa.array(batch, pa.list_(pa.string()))
