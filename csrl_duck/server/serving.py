"""`csrl serve`: a private PostgreSQL that has the functions, and follows the results as runs land."""

import os
import re
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from csrl_duck.config import Config
from csrl_duck.config.operations import Publish
from csrl_duck.engine.templates import render
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import CsrlError
from csrl_duck.progress import Progress
from csrl_duck.publish import publish
from csrl_duck.publish.ownership import TAKE_OVER
from csrl_duck.publish.postgres import install_functions
from csrl_duck.server.cluster import ANALYST, DATABASE, Address, Cluster, python_of_server, running, write_private
from csrl_duck.store.landing import earlier_runs
from csrl_duck.store.postgres import connect, run_script

_POLL_SECONDS = 1
_RETRY_SECONDS = 30


def serve(
    config: Config, folder: Path, address: Address, progress: Progress, ready: Callable[[Cluster, Path], None]
) -> None:
    """Until it is interrupted. `ready` gets the server, and the file with the analyst's password."""
    with running(folder, address) as cluster:
        os.environ[TAKE_OVER] = "1"  # The server is this project's, even if that is moved or rebuilt.
        python = config.publish.python or python_of_server(folder / "python")
        ours = Publish(postgres=cluster.admin_url, functions=True, python=python, tables=config.publish.tables)
        config = config.model_copy(update={"publish": ours})
        install_functions(config, cluster.admin_url)
        _admit_analyst(cluster, folder / "pgpass")
        shown = _publish(config, progress)
        ready(cluster, folder / "pgpass")
        while True:
            time.sleep(_POLL_SECONDS)
            cluster.require_running()
            try:
                shown = shown if shown == _state(config) else _publish(config, progress)
            except CsrlError as error:
                progress.warn(f"{str(error).splitlines()[0]} The server tries again in {_RETRY_SECONDS} s.")
                time.sleep(_RETRY_SECONDS)


def _admit_analyst(cluster: Cluster, file: Path) -> None:
    """The password is kept from one start to the next, in the format of libpq's PGPASSFILE."""
    start = f"*:*:*:{ANALYST}:"
    kept = file.read_text(encoding="utf-8").removeprefix(start).removesuffix("\n") if file.exists() else ""
    password = os.environ.get("CSRL_PASSWORD") or re.sub(r"\\(.)", r"\1", kept) or secrets.token_hex(16)
    escaped = re.sub(r"[:\\]", r"\\\g<0>", password)
    write_private(file, f"{start}{escaped}\n".encode())
    with connect(cluster.admin_url) as connection, connection.cursor() as cursor:
        run_script(cursor, render("server/analyst", role=ANALYST, database=DATABASE, password=password))
        connection.commit()


def _publish(config: Config, progress: Progress) -> list[tuple[int, int]]:
    """It takes no job's lock, so that a run never waits for the server. Returns the state that it has shown."""
    state = _state(config)
    with Workspace(progress=progress) as work:
        if any(run.is_current for run in earlier_runs(work, config)):
            publish(work, config)
    return state


def _state(config: Config) -> list[tuple[int, int]]:
    database = config.path(config.database)
    found = []
    for file in (database, database.with_name(f"{database.name}.wal")):
        with suppress(FileNotFoundError):
            found.append(((status := file.stat()).st_mtime_ns, status.st_size))
    return found
