"""A project as a released csrl-duck left it, packed in `releases/VERSION.tar.xz`.

It has had two nightly runs and a backtest. `published.sql` is the PostgreSQL schema that it then published.
To pack another release: python -m tests.warehouse.released /path/to/its/csrl VERSION EMPTY_POSTGRES_DATABASE_URL
"""

import re
import subprocess
import sys
import tarfile
import tempfile
from datetime import date, timedelta
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

ARCHIVES = Path(__file__).with_name("releases")
LAST_NIGHT = 73
CONFIG = """
[sales]
source = "sales.parquet"
item = ["store", "sku"]
date = "day"
demand = "units"

[costs]
over = 1
under = 4

[forecast]
horizon = 4

[backtest]
origins = 2

[stock]
on_hand = 9
lead_time = 1
review = 2
pack_size = 6
"""


def unpack(version: str, folder: Path) -> Path:
    with tarfile.open(ARCHIVES / f"{version}.tar.xz") as packed:
        for member in packed:
            (folder / member.name).write_bytes(packed.extractfile(member).read())
    return folder


def sell(folder: Path, night: int) -> None:
    """Makes the sales end on that day. `all_sales.parquet` goes on for a week after the release's last night."""
    sold = duckdb.read_parquet(str(folder / "all_sales.parquet")).filter(f"day <= date '{_day(night)}'")
    sold.write_parquet(str(folder / "sales.parquet"))


def _day(number: int) -> date:
    return date(2024, 2, 1) + timedelta(number)


def _pack(csrl: str, version: str, postgres: str, folder: Path) -> None:
    random = np.random.default_rng(0)
    sales = [
        {"store": store, "sku": sku, "day": _day(n), "units": float(random.poisson(4 * sku + 5 * (n % 7 == 2)))}
        for store in ("north", "south")
        for sku in (1, 2)
        for n in range(LAST_NIGHT + 8)
    ]
    pq.write_table(pa.Table.from_pylist(sales), folder / "all_sales.parquet")
    (folder / "csrl.toml").write_text(CONFIG)
    for night in (LAST_NIGHT - 3, LAST_NIGHT):
        sell(folder, night)
        subprocess.run([csrl, "run"], cwd=folder, check=True)
    subprocess.run([csrl, "backtest"], cwd=folder, check=True)
    subprocess.run([csrl, "publish", f"--set=publish.postgres={postgres}"], cwd=folder, check=True)
    dump = subprocess.check_output(["pg_dump", "--no-owner", "--schema=csrl", postgres], text=True)
    # An older psql does not know these lines.
    (folder / "published.sql").write_text(re.sub(r"(?m)^\\(un)?restrict .*$", "", dump.replace(str(folder), "/shop")))

    archive(version, folder, ["csrl.toml", "all_sales.parquet", "warehouse.duckdb", "published.sql"])


def archive(title: str, folder: Path, names: list[str]) -> None:
    with tarfile.open(ARCHIVES / f"{title}.tar.xz", "w:xz") as packed:
        for name in names:
            member = tarfile.TarInfo(name)  # Unlike `add`, this records no owner.
            member.size = (folder / name).stat().st_size
            with (folder / name).open("rb") as file:
                packed.addfile(member, file)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        _pack(*sys.argv[1:], Path(scratch))
