"""A small project on disk, and the `csrl` command run in this process."""

import io
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from datetime import date, timedelta
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from csrl_duck.cli import main

HORIZON = 4
COMMAND = [sys.executable, "-c", "from csrl_duck.cli import program; program()"]
CONFIG = f"""
[sales]
source = "sales.parquet"
item = ["store", "item"]
date = "day"
demand = "units"
known = ["price"]
past = ["visits"]

[costs]
over = 1
under = 3

[forecast]
horizon = {HORIZON}

[job]
wait_seconds = 0
"""


def sales(items=4, days=70):
    """Demand is far higher on every fifth day, which no built-in feature describes."""
    random = np.random.default_rng(0)
    rows = []
    for item in range(items):
        for number in range(days + HORIZON):
            day = date(2024, 1, 1) + timedelta(number)
            units = float(random.poisson(6 + item + 30 * (number % 5 == 4))) + (item == 1) * random.random()
            past = {"units": units, "visits": float(random.poisson(40))} if number < days else {}
            keys = {"store": ["it's", 'a "b"'][item % 2], "item": item // 2}
            rows.append(keys | {"day": day, "price": float(random.integers(2, 6))} | past)
    return rows


def write_project(folder, **size):
    pq.write_table(pa.Table.from_pylist(sales(**size)), folder / "sales.parquet")
    (folder / "csrl.toml").write_text(CONFIG)
    return folder


class Done(NamedTuple):
    code: int
    out: str
    err: str


def csrl(folder, *arguments, stdin=""):
    out, err = io.StringIO(), io.StringIO()
    typed = io.TextIOWrapper(io.BytesIO(stdin.encode()))
    given = patch.multiple(sys, argv=["csrl", *map(str, arguments)], stdin=typed)
    with chdir(folder), given, redirect_stdout(out), redirect_stderr(err):
        try:
            main()
        except SystemExit as stop:
            code = stop.code
    return Done(code, out.getvalue(), err.getvalue())


def run(folder, *settings, keep_work=False):
    options = [part for setting in ("model.method=recent_quantile", *settings) for part in ("--set", setting)]
    done = csrl(folder, "run", "--workers", 1, *options, *["--keep-work=work.duckdb"] * keep_work)
    assert done.code == 0, done.err
    return folder
