"""A private PostgreSQL server, whose files are in one folder."""

import ipaddress
import os
import shutil
import signal
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

from csrl_duck.errors import BusyError, CsrlError, InputError

ADMIN, ANALYST, DATABASE = "csrl", "analyst", "postgres"
DEBIAN_PROGRAMS = Path("/usr/lib/postgresql")

# PostgreSQL refuses to run as root, and its packages make this account.
_ROOTS_STAND_IN = "postgres"
_POLL_SECONDS = 0.05
_MISSING = (
    "PostgreSQL is not installed. On Debian or Ubuntu, run `apt-get install postgresql 'postgresql-plpython3-*'`; "
    "on Fedora, `dnf install postgresql-server postgresql-plpython3`. Or put the folder of its `initdb` on the PATH."
)


@dataclass(frozen=True)
class Address:
    host: str
    port: int
    certificate: Path | None = None
    key: Path | None = None

    def __post_init__(self) -> None:
        try:
            is_loopback = self.host == "localhost" or ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            raise InputError(f"--host: {self.host!r} is not an IP address. For all of them, give 0.0.0.0.") from None
        if bool(self.certificate) != bool(self.key):
            raise InputError("Give both --certificate and --key.")
        if not (is_loopback or self.certificate):
            raise InputError(f"--host {self.host} is open to other machines, so it needs TLS: --certificate and --key.")

    @property
    def url(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"postgresql://{ANALYST}@{host}:{self.port}/{DATABASE}" + "?sslmode=require" * bool(self.certificate)


@dataclass(frozen=True)
class Cluster:
    process: subprocess.Popen[Any]
    log: Path
    admin_url: str
    """By a socket that only this account can reach. The superuser has no password, and no other way in."""

    def require_running(self) -> None:
        if self.process.poll() is not None:
            said = self.log.read_text(encoding="utf-8", errors="replace").splitlines()
            raise CsrlError("\n".join([f"PostgreSQL has stopped. {self.log} ends:", *said[-5:]]))


@contextmanager
def running(folder: Path, address: Address) -> Iterator[Cluster]:
    data, account = folder / "data", _ROOTS_STAND_IN if os.geteuid() == 0 else None
    programs = _programs(data)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="csrl-socket-") as sockets, (folder / "log").open("ab") as log:
        for each in (folder, Path(sockets)):
            _give(each, account)
        environment = os.environ | {"HOME": str(Path(f"~{account or ''}").expanduser())}  # Compiled code is kept there.
        options: dict[str, Any] = {"env": environment, "cwd": "/", "stdin": subprocess.DEVNULL, **_as(account)}
        if not (data / "PG_VERSION").exists():
            _initialise(programs, data, options)
        # This comes before any file is written, since a running server reads them again.
        if not subprocess.call([programs / "pg_ctl", "status", "-D", data], stdout=subprocess.DEVNULL, **options):
            process_id = (data / "postmaster.pid").read_text(encoding="utf-8").split()[0]
            raise BusyError(
                f"PostgreSQL is serving {folder} already. Stop that `csrl serve`, or: kill -INT {process_id}"
            )
        settings = _settings(folder, address, account) | {"unix_socket_directories": sockets}
        command = [str(programs / "postgres"), f"-D{data}", *(f"--{name}={value}" for name, value in settings.items())]
        with subprocess.Popen(command, stdout=log, stderr=log, start_new_session=True, **options) as process:
            try:
                url = f"postgresql://{ADMIN}@{quote(sockets, safe='')}:{address.port}/{DATABASE}"
                cluster = Cluster(process, folder / "log", url)
                while subprocess.call([programs / "pg_isready", "--quiet", "--dbname", url]):
                    cluster.require_running()
                    time.sleep(_POLL_SECONDS)
                yield cluster
            finally:
                process.send_signal(signal.SIGINT)  # It ends the sessions, and does not wait for them.


def _programs(data: Path) -> Path:
    """Debian keeps each version's apart, and off the PATH. Data needs the version that made it."""
    made_by = (data / "PG_VERSION").read_text(encoding="utf-8").strip() if (data / "PG_VERSION").exists() else "*"
    of_debian = sorted(DEBIAN_PROGRAMS.glob(f"{made_by}/bin/initdb"), key=lambda path: float(path.parts[-3]))
    if not (initdb := shutil.which("initdb") or (of_debian and of_debian[-1])):
        raise InputError(_MISSING)
    return Path(initdb).resolve().parent


def _initialise(programs: Path, data: Path, options: dict[str, Any]) -> None:
    command = [
        str(programs / "initdb"),
        f"-D{data}",
        f"--username={ADMIN}",
        "--auth=reject",
        "--encoding=UTF8",
        "--locale=C",
    ]
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    if done.returncode:
        cure = (
            f" As root, it runs as {options['user']}: give a --folder that that account can reach."
            if options["user"]
            else ""
        )
        raise CsrlError(f"PostgreSQL could not make its files: {' '.join(done.stderr.split())}{cure}")


def _settings(folder: Path, address: Address, account: str | None) -> dict[str, object]:
    over_network = "hostssl" if address.certificate else "host"
    rules = [f"local all {ADMIN} trust", f"host all {ADMIN} all reject", f"{over_network} all all all scram-sha-256"]
    files = {"hba_file": "\n".join(rules).encode()}
    if address.certificate and address.key:
        files |= {"ssl_cert_file": address.certificate.read_bytes(), "ssl_key_file": address.key.read_bytes()}
    # These are copies, since PostgreSQL insists on owning a key.
    for name, content in files.items():
        write_private(folder / name, content)
        _give(folder / name, account)
    paths = {name: folder / name for name in files}
    security = {"ssl": "on" if address.certificate else "off", "password_encryption": "scram-sha-256"}
    return {"listen_addresses": address.host, "port": address.port, **security, **paths}


def python_of_server(folder: Path) -> str:
    """Root's own Python is often in a home that is closed to the stand-in. The system's then runs the same packages."""
    name = "python{}.{}".format(*sys.version_info)
    may_run_ours = os.geteuid() != 0 or not subprocess.call(["test", "-x", sys.executable], **_as(_ROOTS_STAND_IN))
    if may_run_ours or not (of_system := shutil.which(name, path=os.defpath)):
        return sys.executable
    subprocess.run([of_system, "-m", "venv", "--clear", "--without-pip", folder], check=True, umask=0o022)
    link = folder / "lib" / name / "site-packages" / "csrl.pth"
    link.write_text(f"import site; site.addsitedir({sysconfig.get_path('purelib')!a})\n", encoding="ascii")
    link.chmod(0o644)
    return str(folder / "bin" / "python")


def _as(account: str | None) -> dict[str, Any]:
    return {"user": account, "group": account, "extra_groups": [] if account else None}


def write_private(file: Path, content: bytes) -> None:
    file.unlink(missing_ok=True)
    file.touch(mode=0o600, exist_ok=False)
    file.write_bytes(content)


def _give(path: Path, account: str | None) -> None:
    try:
        if account:
            shutil.chown(path, account)
    except LookupError:
        raise InputError(f"PostgreSQL cannot run as root, and there is no account {account}. Use another.") from None
