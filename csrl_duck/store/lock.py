"""Keeps two jobs on one database from interleaving. The system drops the lock when its process dies."""

import os
import stat
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import lock_descriptor, unlock_descriptor

from csrl_duck.config import Config
from csrl_duck.errors import BusyError, CsrlError
from csrl_duck.progress import Progress

_RETRY_SECONDS = 0.05
_READABLE_BY_ALL = stat.S_IRUSR | stat.S_IRGRP | stat.S_IROTH


@contextmanager
def sole_job(config: Config, progress: Progress) -> Iterator[None]:
    path, seconds = config.path(config.database).resolve(), config.job.wait_seconds
    file, deadline = path.with_name(f"{path.name}.lock"), time.monotonic() + seconds
    with ExitStack() as stack:
        try:
            stack.callback(os.close, descriptor := _open(file))
            if not (is_held := lock_descriptor(descriptor, blocking=False)):
                progress.warn(f"Another csrl job is using {path}; waiting up to {seconds:g} s.")
            while not is_held and time.monotonic() < deadline:
                time.sleep(_RETRY_SECONDS)
                is_held = lock_descriptor(descriptor, blocking=False)
        except OSError as error:
            if os.path.lexists(file):
                cure = "If no job is running, delete that file."
                raise CsrlError(f"database: cannot lock {file}: {error.strerror}. {cure}") from None
            raise CsrlError(f"database: cannot write beside {path}: {error.strerror}.") from None
        if not is_held:
            raise BusyError(
                f"Another csrl job is still using {path} after {seconds:g} s. "
                "Try again when it has finished, or raise job.wait_seconds."
            )
        stack.callback(unlock_descriptor, descriptor)
        yield


def _open(file: Path) -> int:
    """The file outlasts its job, and may be another account's. To read it is enough for a lock, except over NFS."""
    file.parent.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError):
        file.touch(exist_ok=False)
    descriptor = os.open(file, (os.O_RDWR if os.access(file, os.W_OK) else os.O_RDONLY) | getattr(os, "O_NOFOLLOW", 0))
    with suppress(PermissionError):  # It is empty, so the umask has nothing to hide. Only its owner can say so.
        file.chmod(file.stat().st_mode | _READABLE_BY_ALL)
    return descriptor
