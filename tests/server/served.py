"""A shop with results, and `csrl serve` on it in a process of its own."""

import os
import re
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import polars as pl
import psycopg
import pytest

from tests.planning import shop
from tests.shell.project import COMMAND, csrl

CONFIG = """
items = { source = "items.parquet", attributes = ["category", "size"] }
costs = { price = 3, unit_cost = 2 }
forecast = { horizon = 14, groups = ["category"] }

[sales]
source = "sales.parquet"
item = "sku"
date = "day"
demand = "units"
known = ["promo", "price"]
price = "price"
"""
COLUMNS = "item_col := 'sku', date_col := 'day', demand_col := 'units', horizon := 3"
QUICK = f"{COLUMNS}, method := 'recent_quantile'"


def require(found, what):
    if not found:
        (pytest.fail if os.environ.get("CSRL_REQUIRE_SERVICES") == "1" else pytest.skip)(f"needs {what}")


def require_plpython():
    require(list(Path("/usr/share/postgresql").glob("*/extension/plpython3u.control")), "PostgreSQL with PL/Python")


@contextmanager
def write_shop():
    """Not in pytest's folders, which are closed to the server's account."""
    with tempfile.TemporaryDirectory(prefix="csrl-shop-") as name:
        (folder := Path(name)).chmod(0o755)
        shop.config(folder)
        (folder / "csrl.toml").write_text(CONFIG)
        assert csrl(folder, "run").code == 0
        yield folder


def load_sales(connection, table="sales"):
    connection.execute(f"create table {table} (sku text, day date, units integer, promo boolean, price numeric(6, 2))")
    with connection.cursor().copy(f"copy {table} from stdin (format csv)") as copy:
        copy.write(pl.DataFrame(shop.sales()).cast({"units": int, "promo": int}).write_csv(include_header=False))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


class Served:
    def __init__(self, project, *options, folder="csrl-server", **environment):
        require_plpython()
        self.folder, self.port = project / folder, free_port()
        command = [*COMMAND, "serve", f"--port={self.port}", f"--folder={self.folder}", *map(str, options)]
        self.process = subprocess.Popen(
            command, cwd=project, env=os.environ | environment, stdout=subprocess.PIPE, text=True
        )
        self.said = "".join(self.process.stdout.readline() for _ in range(4))
        self.url, self.admin_url = re.findall(r"postgresql://\S+", self.said)
        self.passfile = self.folder / "pgpass"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.communicate(timeout=60)

    @property
    def password(self):
        return self.passfile.read_text().strip().rpartition(":")[2]

    def analyst(self, **options):
        return psycopg.connect(self.url, **{"passfile": self.passfile, "autocommit": True} | options)

    def admin(self):
        return psycopg.connect(self.admin_url, autocommit=True)

    def workers(self):
        """The processes that answer calls, which are the grandchildren of this server."""
        server = (self.folder / "data/postmaster.pid").read_text().split()[0]
        return [worker for backend in _children(server) for worker in _children(backend)]


def _children(process):
    try:
        return Path(f"/proc/{process}/task/{process}/children").read_text().split()
    except OSError:
        return []
