"""Replaces a file by rename, so that no reader finds it half written, and none loses access to it."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from csrl_duck.progress import Progress


@contextmanager
def swapped_in(path: Path, progress: Progress) -> Iterator[Path]:
    """Gives a path to write, which then takes the place of `path`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.unlink(missing_ok=True)  # A job that was killed may have left one, under another account.
    try:
        yield partial
        flush(partial)
        if path.exists():
            _copy_access(path, partial, progress)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def flush(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())


def _copy_access(old: Path, new: Path, progress: Progress) -> None:
    was, written = old.stat(), new.stat()
    if written.st_gid != was.st_gid:
        try:
            os.chown(new, -1, was.st_gid)
        except OSError as error:
            progress.warn(
                f"{old} loses its group, {was.st_gid}: {error.strerror}. "
                "Add this account to that group, and give the file its group again."
            )
    # The mode, and on Linux the access control list. The times come too, and must be put back.
    with suppress(PermissionError):  # A share without modes refuses this, and has none to lose.
        shutil.copystat(old, new)
        os.utime(new, ns=(written.st_atime_ns, written.st_mtime_ns))
    if written.st_uid != was.st_uid:
        with suppress(OSError):  # Only root can give a file away.
            os.chown(new, was.st_uid, -1)
