"""Files that DuckDB reads by path, and the columns that folders such as store=007 add to them."""

import glob
import os
import re
from pathlib import Path

import duckdb

from csrl_duck.config.section import fold
from csrl_duck.engine.templates import render, text
from csrl_duck.sources.databases import unreadable

_READERS = {"parquet": "read_parquet", "csv": "read_csv", "tsv": "read_csv"}
_READERS |= dict.fromkeys(("json", "jsonl", "ndjson"), "read_json")
_ENDING = re.compile(rf"\.({'|'.join(_READERS)})(\.gz|\.zst)?$", re.IGNORECASE)


def select_parquet(path: Path, project: Path) -> str:
    partitions = _partitions("read_parquet", path, project)
    # DuckDB would take brackets in a path for a glob.
    literal = glob.escape(str(path))
    return render("sources/file_rows", reader="read_parquet", path=literal, partitions=partitions, as_text=False)


def select_files(pattern: str, csv_as_text: bool) -> str | None:
    """The SELECT of the files that a SQL function is given, or None if the pattern is not that of a local file."""
    if "://" in pattern or not (ending := _ENDING.search(pattern)):
        return None
    reader = _READERS[ending[1].lower()]
    first = next(glob.iglob(str(Path(pattern).expanduser()), recursive=True), "")  # noqa: PTH207
    try:
        partitions = _partitions(reader, Path(first).absolute(), Path.cwd()) if first else {}
    except duckdb.Error as error:
        raise unreadable(pattern, error) from None
    as_text = csv_as_text and reader == "read_csv"
    return render("sources/file_rows", reader=reader, path=pattern, partitions=partitions, as_text=as_text)


def _partitions(reader: str, file: Path, project: Path) -> dict[str, str]:
    """The columns that a file's folders add, each with the pattern that finds its value in a path.

    A folder in which the project itself lies adds none, and nor does one that is named for a column of the file.
    """
    # Unlike `resolve`, this keeps the name of a folder that is a link.
    folders = [each for each in Path(os.path.normpath(file)).parents if each.name.find("=") > 0]
    names = [each.name.partition("=")[0] for each in folders if not project.resolve().is_relative_to(each.resolve())]
    if not names:
        return {}
    with duckdb.connect() as db:
        own = db.sql(f"from {reader}({text(glob.escape(str(file)))}, hive_partitioning = false)").columns
    new = [name for name in reversed(names) if fold(name) not in map(fold, own)]
    return {name: rf"^(?:.*[/\\])?{re.escape(name)}=([^/\\]*)[/\\]" for name in new}
