"""Runs every contender from each origin on csrl's own staged data, and prices what they ask for."""

import os
import resource
import shutil
import subprocess
import sys
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from statistics import fmean

import duckdb
import pyarrow as pa

from benchmarks.contest.peer_process import PEERS, POOLED_PEERS
from benchmarks.contest.series import SEASONS
from csrl_duck.config import load_config
from csrl_duck.engine.templates import identifier, text
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import CsrlError, InputError
from csrl_duck.pipeline.stage import read_inputs, stage
from csrl_duck.store.catalog import public_keys

HERE = Path(__file__).resolve().parent
CSRL_METHODS = {"csrl": [], "recent_quantile": ["model.method=recent_quantile"]}
_RESULT_SCHEMAS = ("csrl", "csrl_history", "csrl_store")
_WARM_UP_ITEMS = 8


@dataclass(frozen=True)
class Score:
    name: str
    cpu: float
    cost: float
    items: int
    periods: int
    by_rule: int


class Contest:
    def __init__(self, work: Workspace, file: Path, settings: list[str], sample_items: int | None = None) -> None:
        self.work, self.file, self.settings, self.sample_items = work, file.resolve(), settings, sample_items
        self.folder = Path(work.folder.name)
        self.config = config = load_config(file, settings)
        if config.model.loss != "llc":
            raise InputError("The peers give quantiles, which suit only the linear loss. Add --set model.loss=llc.")
        self.inputs = read_inputs(work, config)
        self.panel = stage(self.inputs, config)
        if str(self.panel.frequency) not in SEASONS:
            raise InputError(f"The peers are set up for these frequencies only: {', '.join(SEASONS)}.")
        self.work = self.panel.tables
        self._query("sold", sample_items=sample_items).create("sold")
        cutoffs = self.work.rows("commands/backtest/cutoffs")
        self.origins: list[date] = [day for (day,) in cutoffs]
        if len(self.origins) < config.backtest.origins:
            raise InputError(f"The history has room for {len(self.origins)} origins. Ask for fewer with --origins.")

    def run(self, names: list[str], warm_up: bool = True) -> list[Score]:
        answered: list[pa.Table] = []
        seconds: dict[str, list[float]] = {name: [] for name in names}
        for origin in self.origins:
            earlier = stage(self.inputs, self.config, as_of=origin)
            self.work = self.panel.tables.schema("origin", earlier.tables)
            self.work.load("due", self._query("due").to_arrow_table())
            for name in names:
                print(f"{origin} {name}", file=sys.stderr)
                if warm_up and origin == self.origins[0]:
                    self._answer(name, origin, _WARM_UP_ITEMS)
                answers, cpu = self._answer(name, origin, self.sample_items if self.samples(name) else None)
                self.work.load("answered", answers)
                answered.append(self._query("answers", name=name).to_arrow_table())
                seconds[name].append(cpu)
        self.work.load("answers", pa.concat_tables(answered))
        return [self._score(name, fmean(seconds[name])) for name in names]

    def samples(self, name: str) -> bool:
        """A model pooled across items always sees them all, since a sample would weaken it."""
        return self.sample_items is not None and name in PEERS and name not in POOLED_PEERS

    def _answer(self, name: str, origin: date, items: int | None) -> tuple[pa.Table, float]:
        return self._csrl(name, origin) if name in CSRL_METHODS else self._peer(name, items)

    def _csrl(self, name: str, origin: date) -> tuple[pa.Table, float]:
        """The whole `csrl run`, on a copy of the user's database without earlier results, publishing nothing."""
        original = self.config.path(self.config.database)
        database = self.folder / "results" / original.name
        database.parent.mkdir()
        if original.exists():
            shutil.copyfile(original, database)
            self.work.db.execute(f"attach {text(str(database))} as results")
            for schema in _RESULT_SCHEMAS:
                self.work.db.execute(f"drop schema if exists results.{schema} cascade")
            self.work.db.execute("detach results")
        settings = [*self.settings, *CSRL_METHODS[name], f"database={database}", "publish={}", "guards={}"]
        options = [word for setting in settings for word in ("--set", setting)]
        csrl = Path(sys.executable).with_name("csrl")
        _, cpu = _timed(name, [csrl, "run", self.file, "--as-of", origin, *options])
        self.work.db.execute(f"attach {text(str(database))} as results (read_only)")
        keys = public_keys(self.panel.keys)
        matching = " and ".join(f"forecasts.{identifier(key.name)} = item_keys.{key.column}" for key in keys)
        answers = self.work.db.sql("from results.csrl.forecasts").set_alias("forecasts")
        answers = answers.join(self.work.table("item_keys"), matching)
        table = answers.select("item_keys.item, forecasts.date, forecasts.quantity").to_arrow_table()
        self.work.db.execute("detach results")
        shutil.rmtree(database.parent)
        return table, cpu

    def _peer(self, name: str, items: int | None) -> tuple[pa.Table, float]:
        given, answered = self.folder / "series.parquet", self.folder / "answers.parquet"
        self._query("peer_series", items=items).write_parquet(str(given))
        module = "benchmarks.contest.peer_process"
        printed, cpu = _timed(name, [sys.executable, "-m", module, name, self.panel.frequency, given, answered])
        if items is not None:
            # Starting up takes no longer for more items, so only the forecasting is scaled.
            [(known,)] = self.work.db.sql("select count(*) from items where periods > 0").fetchall()
            cpu += float(printed.split()[-1]) * max(0, known / items - 1)
        return self.work.db.read_parquet(str(answered)).to_arrow_table(), cpu

    def _score(self, name: str, cpu: float) -> Score:
        [(cost, items, periods, by_rule)] = self._query("score", name=name).fetchall()
        if not periods:
            raise InputError("No item has costs, a history at these origins and known demand after them.")
        if by_rule and name in CSRL_METHODS:
            raise CsrlError(f"{name} gave no forecast for {by_rule} periods.")
        return Score(name, cpu, cost, items, periods, by_rule)

    def _query(self, file: str, /, **parameters: object) -> duckdb.DuckDBPyRelation:
        return self.work.db.sql((HERE / f"{file}.sql").read_text(encoding="utf-8"), params=parameters)


def _timed(name: str, command: list[object]) -> tuple[str, float]:
    """What a command prints, and the CPU seconds of its process and all that it starts."""
    # The warm-up must be free to cache bytecode, or every run would pay for compiling its imports.
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(list(map(str, command)), cwd=HERE.parents[1], env=environment, capture_output=True, text=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode:
        raise CsrlError(f"{name} exited with code {done.returncode}:\n{done.stderr}")
    return done.stdout, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
