"""A real PostgreSQL server on loopback. Import `postgres_url` into a test module or conftest to use it."""

import atexit
import os
import shutil
import socket
import subprocess
import tempfile
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import pytest

# This role must give a password; `postgres` is trusted.
GUARDED_ROLE = "guarded"


@pytest.fixture(scope="session")
def postgres_url():
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if initdb and find_spec("adbc_driver_postgresql"):
        return _start(Path(initdb).parent)
    reason = "needs the postgresql package and the `postgres` extra"
    if os.environ.get("CSRL_REQUIRE_SERVICES") == "1":
        pytest.fail(reason)
    pytest.skip(reason)


@cache  # Each module that imports the fixture gets a copy of it; they share one server.
def _start(programs):
    folder = Path(tempfile.mkdtemp(prefix="csrl-postgres-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    owner = "postgres" if os.geteuid() == 0 else None  # The server refuses to run as root.
    if owner:
        shutil.chown(folder, owner)

    def run(program, *arguments):
        command = [programs / program, "-D", folder / "data", *arguments]
        environment = os.environ | {"HOME": str(Path(f"~{owner or ''}").expanduser())}
        subprocess.run(command, user=owner, cwd=folder, env=environment, check=True, stdout=subprocess.DEVNULL)

    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    run("initdb", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync")
    (folder / "data/pg_hba.conf").write_text(
        f"host all {GUARDED_ROLE} 127.0.0.1/32 scram-sha-256\nhost all all 127.0.0.1/32 trust\n"
    )
    options = f"-p {port} -c listen_addresses=127.0.0.1 -c unix_socket_directories='' -c fsync=off"
    run("pg_ctl", "start", "--wait", "--log", folder / "log", "-o", options)
    atexit.register(run, "pg_ctl", "stop", "--mode=immediate")
    return f"postgresql://postgres@127.0.0.1:{port}/postgres"
