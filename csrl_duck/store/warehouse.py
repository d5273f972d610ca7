"""Opens the user's database. One process's reader blocks another's writer, so it is held only briefly."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import duckdb

from csrl_duck.config import Config
from csrl_duck.engine.templates import identifier, text
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import BusyError, CsrlError, InputError

# BI drivers lag behind DuckDB, and a newer format does not open in them.
_STORAGE_VERSION = "v1.4.0"
_RETRY_SECONDS = 0.2
_BUSY = ("Could not set lock", "used by another process", "already open in")
_NO_CHECKPOINT = "CHECKPOINT during DETACH failed"
_OPEN_HERE = "Unique file handle conflict"


@contextmanager
def attached(work: Workspace, config: Config, read_only: bool) -> Iterator[None]:
    """Attaches `config.database` to the workspace as `warehouse`. Only a writer creates it."""
    path = config.path(config.database)
    if not path.exists():
        if read_only:
            raise InputError(f"database: {path} does not exist. Check the path; `csrl run` creates it for results.")
        create_database(work, path.resolve())
    attach(work, path, read_only, config.job.wait_seconds)
    with detaching(work, "warehouse"):
        yield


@contextmanager
def detaching(work: Workspace, alias: str) -> Iterator[None]:
    """Lets go of an attached database when the block ends."""
    try:
        yield
    finally:
        try:
            work.db.execute(f"detach {identifier(alias)}")
        except duckdb.FatalException:
            pass  # After a fatal error, such as a full disk, DuckDB refuses even this.
        except duckdb.IOException as error:
            if _NO_CHECKPOINT not in str(error):
                raise
            # What was committed is safe in the log, so the job must not report that it failed.
            work.progress.warn(f"The newest changes are in the database's .wal file. Do not delete it. {error}")


@contextmanager
def transaction(work: Workspace, alias: str) -> Iterator[None]:
    """All or nothing in an attached database, to which unqualified names refer meanwhile."""
    work.db.execute(f"use {identifier(alias)}.main; begin")
    try:
        yield
        work.db.execute("commit")
    except BaseException:
        with suppress(duckdb.Error):  # A commit that failed has rolled back already.
            work.db.execute("rollback")
        raise
    finally:
        with suppress(duckdb.FatalException):
            work.use_path()


@contextmanager
def new_database(work: Workspace, path: Path, alias: str) -> Iterator[None]:
    """Attaches a new file that DuckDB 1.4 can open, and renames it to `path` only once it is whole."""
    partial = path.with_name(f".{path.name}.partial")
    leftovers = (partial, partial.with_name(f"{partial.name}.wal"))
    path.parent.mkdir(parents=True, exist_ok=True)
    for file in leftovers:
        file.unlink(missing_ok=True)
    name = identifier(alias)
    try:
        work.db.execute(f"attach {text(str(partial))} as {name} (type duckdb, storage_version '{_STORAGE_VERSION}')")
        with detaching(work, alias):
            yield
            work.db.execute(f"checkpoint {name}")
        # A log left beside the old file would be replayed into the new one.
        path.with_name(f"{path.name}.wal").unlink(missing_ok=True)
        partial.replace(path)
    finally:
        for file in leftovers:
            file.unlink(missing_ok=True)


def create_database(work: Workspace, path: Path) -> None:
    try:
        with new_database(work, path, "warehouse"):
            pass
    except (OSError, duckdb.IOException) as error:
        raise CsrlError(f"database: {path} cannot be created: {error}") from None


def attach(work: Workspace, path: Path, read_only: bool, wait_seconds: float, alias: str = "warehouse") -> None:
    # With no storage version named, a file keeps the format that it has.
    statement = f"attach {text(str(path))} as {identifier(alias)} (type duckdb, read_only {read_only})"
    deadline = None
    while True:
        try:
            work.db.execute(statement)
            return
        except duckdb.Error as error:
            if _OPEN_HERE in str(error):
                raise BusyError(f"{path} is open in this process. Close that connection and try again.") from None
            if not any(sign in str(error) for sign in _BUSY):
                raise InputError(f"database: {path} cannot be opened as a DuckDB database: {error}") from None
            if deadline is None:
                work.progress.warn(f"{path} is held by another program; waiting up to {wait_seconds:g} s.")
                deadline = time.monotonic() + wait_seconds
            if time.monotonic() >= deadline:
                raise BusyError(
                    f"{path} is still held by another program after {wait_seconds:g} s. Close it there and try again, "
                    "or raise job.wait_seconds. Point BI tools at a [publish] snapshot, which never blocks a run.\n"
                    f"DuckDB said: {error}"
                ) from None
        if work.cancelled.wait(_RETRY_SECONDS):
            raise KeyboardInterrupt
