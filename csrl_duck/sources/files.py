"""From a path or glob to the tables in its files."""

import errno
import glob
from collections.abc import Iterator
from pathlib import Path

import duckdb

from csrl_duck.config.source import Source
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import CsrlError, InputError
from csrl_duck.sources.databases import describe
from csrl_duck.sources.delimited import read_delimited
from csrl_duck.sources.partitions import select_parquet
from csrl_duck.sources.table import Table

PARQUET = (".parquet", ".pq")
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
DATABASES = (".duckdb", ".ddb", ".db")
_TEXT = (".csv", ".tsv", ".tab", ".txt", ".gz")
_UNREAD = (".numbers", ".zip", ".json", ".jsonl", ".pdf", *DATABASES)


def names_files(written: str, folder: Path) -> bool:
    """Whether `source` means files rather than a table."""
    path = folder / Path(written).expanduser()
    ending = path.suffix.lower()
    return ending in PARQUET + WORKBOOKS + _TEXT + _UNREAD or any(c in written for c in "*/\\") or path.is_file()


def find_files(written: str, folder: Path) -> dict[str, Path]:
    """The files meant, by the names that messages give them."""
    path = folder / Path(written).expanduser()
    if path.is_file():
        return {written: path}
    if path.is_dir():
        raise InputError(f'{written} is a folder. Name its files with a glob, such as "{written.rstrip("/")}/*.csv".')
    # Path.glob takes no absolute pattern, and would match hidden files.
    names = sorted(glob.glob(str(Path(written).expanduser()), root_dir=folder, recursive=True))  # noqa: PTH207
    # Excel keeps a ~$ file beside each workbook that is open.
    files = {name: folder / name for name in names if (folder / name).is_file() and Path(name).name[:2] != "~$"}
    if not files:
        raise InputError(f"no file matches {path}. Paths are relative to the config's folder.")
    if len({file.suffix.lower() in PARQUET for file in files.values()}) > 1:
        raise InputError(f"{written} matches both Parquet and other files. Narrow it to one kind.")
    return files


def file_tables(work: Workspace, source: Source, folder: Path, mentioned: frozenset[str]) -> Iterator[Table]:
    files = find_files(source.source or "", folder)
    for place, path in files.items():
        ending = path.suffix.lower()
        if ending in _UNREAD:
            raise InputError(f"{place}: {ending} files are not read as a source. Save it as xlsx, CSV or Parquet.")
        try:
            if ending in PARQUET:
                yield describe(work, place, select_parquet(path, folder))
            elif ending in WORKBOOKS:
                from csrl_duck.sources.workbook import read_workbook

                yield read_workbook(path, place, source, mentioned)
            else:
                yield read_delimited(path, place, source, mentioned)
        except (OSError, duckdb.Error) as error:
            if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):  # No fault of the file's.
                raise CsrlError(f"{place} cannot be read, as the temporary folder is full. Set TMPDIR.") from None
            raise InputError(f"{place} cannot be read: {error}") from None
