import json
import os
import random
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

from csrl_duck.commands import run as job
from csrl_duck.errors import BusyError, InputError
from csrl_duck.progress import Progress
from csrl_duck.store.lock import sole_job
from tests.warehouse.shop import HORIZON, WHOLE, Shop, whole_run

HISTORY = "from csrl_history.forecasts order by all"


@pytest.fixture
def sabotage(tmp_path_factory, tmp_path, first_night):
    shop = Shop(
        tmp_path, publish__snapshot="bi.duckdb", publish__parquet="exports", publish__tables=["forecasts", "totals"]
    )
    shutil.copy(first_night, shop.database)
    shop.execute("create table mine as select 42 as answer")
    shop.sell(31)
    command = [sys.executable, Path(__file__).with_name("saboteur.py"), shop.file, *shop.written_settings()]
    scratch = {"TMPDIR": str(tmp_path_factory.mktemp("scratch"))}
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=os.environ | scratch
    ) as server:

        def harm(**moment):
            print(json.dumps(moment), file=server.stdin, flush=True)
            return int(server.stdout.readline())

        assert server.stdout.readline() == "0\n"
        yield shop, harm


def published_run(shop):
    folder = shop.folder / "exports" / (shop.folder / "exports/latest.txt").read_text().strip()
    [(runs, rows)] = (
        duckdb.read_parquet(f"{folder}/*.parquet", union_by_name=True)
        .aggregate("count(distinct run_id), count(*)")
        .fetchall()
    )
    assert (runs, rows) == (1, 3 * HORIZON + 3)
    return whole_run(shop.rows(WHOLE, "bi.duckdb"))


def test_kills_interrupts_and_a_full_disk_lose_nothing(sabotage):
    shop, harm = sabotage
    draw = random.Random(6)
    counts = {"forecasting": 4, "landing": 9, "publishing": 7}
    kills = [
        # The first of each phase has no delay, so it is sure to come in that phase.
        {"phase": phase, "share": (n + draw.random()) / count, "delay": n and draw.random() / 100}
        for phase, count in counts.items()
        for n in range(count)
    ]
    draw.shuffle(kills)
    outcomes = set()
    for last, moment in enumerate(kills, 32):
        before, run_before = shop.rows(HISTORY), whole_run(shop.rows(WHOLE))
        shop.sell(last)
        assert harm(**moment, signal=signal.SIGKILL) == -signal.SIGKILL
        run, after = whole_run(shop.rows(WHOLE)), shop.rows(HISTORY)
        assert after[: len(before)] == before
        assert len(after) - len(before) == (0 if run == run_before else 3 * HORIZON)
        assert published_run(shop) <= run
        outcomes.add((moment["phase"], run != run_before))
    assert outcomes >= {("forecasting", False), ("landing", False), ("publishing", True)}

    shop.sell(60)
    for phase, stop in (("forecasting", signal.SIGINT), ("landing", signal.SIGTERM)):
        assert harm(phase=phase, share=0.2, signal=stop) == 130
        assert whole_run(shop.rows(WHOLE)) == run
        assert shop.statuses()[-1] == "interrupted"
    assert harm(phase="landing", share=0, file_limit=1000) == 21
    assert whole_run(shop.rows(WHOLE)) == run

    assert shop.night(61).run_id == published_run(shop)
    assert shop.rows("from mine") == [(42,)]
    assert not list(shop.folder.rglob("*.partial"))


def test_bad_data_is_recorded_but_creates_and_replaces_nothing(new_shop):
    with pytest.raises(InputError):
        new_shop.night(30, sales__demand="unitz")
    assert not new_shop.database.exists()

    new_shop.night(30)
    with pytest.raises(InputError):
        new_shop.night(31, sales__demand="unitz")
    assert whole_run(new_shop.rows(WHOLE)) == 1
    [(status, error)] = new_shop.rows("select status, error from csrl.runs where run_id = 2")
    assert status == "failed"
    assert "unitz" in error


def test_a_second_job_is_turned_away(new_shop):
    with sole_job(new_shop.config(), Progress()), pytest.raises(BusyError, match="Another csrl job"):
        new_shop.night(30)
    assert not new_shop.database.exists()


def test_a_busy_database_is_waited_for(shop, holder):
    reader = holder(shop.database, read_only=True)
    with pytest.raises(BusyError, match=r"job\.wait_seconds"):
        shop.night(31)

    class LetsGoWhenTold(Progress):
        def warn(self, message):
            reader.stdin.close()

    assert job.run(shop.config(job__wait_seconds=600), workers=1, progress=LetsGoWhenTold()).run.run_id == 2
