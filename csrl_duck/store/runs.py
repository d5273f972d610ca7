"""The record of each run."""

import hashlib
import json
from dataclasses import asdict, dataclass, field, fields, replace
from datetime import UTC, date, datetime
from importlib.metadata import version
from typing import Self

from csrl_duck.config import Config
from csrl_duck.config.operations import Operations
from csrl_duck.engine.templates import identifier
from csrl_duck.engine.workspace import Workspace
from csrl_duck.field import Field
from csrl_duck.panel import Panel


def now() -> datetime:
    # Stored without a zone, since Python clients cannot fetch a TIMESTAMPTZ unless pytz is installed.
    return datetime.now(UTC).replace(tzinfo=None)


@dataclass(frozen=True)
class Run:
    """A row of csrl_store.runs; sql/store/schema/runs.toml describes the public columns."""

    command: str
    started_at: datetime
    version: str
    config: str
    horizon: int
    method: str
    loss: str
    score: str
    s: float
    t: float
    delta: float
    refreshed: bool
    run_id: int = 0
    status: str = "finished"
    is_current: bool = False
    is_live: bool = False
    finished_at: datetime | None = None
    error: str | None = None
    origin: date | None = None
    frequency: str | None = None
    input_rows: int | None = None
    input_items: int | None = None
    last_date: date | None = None
    key_names: list[str] = field(default_factory=list)
    key_types: list[str] = field(default_factory=list)
    grain: str | None = None
    fingerprint: str | None = None

    @classmethod
    def begin(cls, command: str, config: Config, refreshed: bool = False) -> Self:
        model = config.model
        return cls(
            command=command,
            started_at=now(),
            version=version("csrl-duck"),
            config=config.model_dump_json(),
            horizon=config.forecast.horizon,
            method=model.method,
            loss=model.loss,
            score=model.scoring,
            s=model.s,
            t=model.t,
            delta=model.delta,
            refreshed=refreshed,
        )

    def with_input(self, panel: Panel) -> Self:
        """Adds what staging found. Two runs with the same `fingerprint` are repeats of each other."""
        summary = panel.tables.db.execute("select rows, items, last_date, digest from input_summary")
        [(rows, items, last_date, digest)] = summary.fetchall()
        settings = json.loads(self.config)
        for name in ("database", *Operations.model_fields):
            del settings[name]
        identity = json.dumps([self.command, self.version, self.refreshed, str(panel.origin), digest, settings])
        return replace(
            self,
            origin=panel.origin,
            frequency=panel.frequency.name,
            input_rows=rows,
            input_items=items,
            last_date=last_date,
            key_names=[key.name for key in panel.keys],
            key_types=[key.type for key in panel.keys],
            grain=json.dumps([panel.frequency.name, *(key.name.lower() for key in panel.keys)]),
            fingerprint=hashlib.sha256(identity.encode()).hexdigest(),
        )

    @property
    def carries_over(self) -> bool:
        """Its cost of a unit too many is for each period, as in `Panel`."""
        return json.loads(self.config)["costs"].get("holding") is not None

    @property
    def made_daily(self) -> bool:
        return bool((json.loads(self.config).get("stock") or {}).get("made_daily"))

    @property
    def keys(self) -> list[Field]:
        return [Field(name, name, type_) for name, type_ in zip(self.key_names, self.key_types, strict=True)]


def read_runs(work: Workspace, alias: str) -> list[Run]:
    """Every run in an attached database, the newest first. An older format may lack some of their fields."""
    rows = work.db.sql(f"from {identifier(alias)}.csrl_store.runs order by run_id desc").to_arrow_table()
    known = [each.name for each in fields(Run) if each.name in rows.column_names]
    return [Run(**row) for row in rows.select(known).to_pylist()]


def current(runs: list[Run], command: str) -> Run | None:
    return next((run for run in runs if run.is_current and run.command == command), None)


def add_run(work: Workspace, run: Run) -> Run:
    """Records a run in the database in use, under the next number."""
    [(last,)] = work.db.execute("select coalesce(max(run_id), 0) from csrl_store.runs").fetchall()
    run = replace(run, run_id=last + 1, finished_at=now())
    if run.is_current:
        work.db.execute("update csrl_store.runs set is_current = false where is_current and command = ?", [run.command])
    values = asdict(run)
    row = ", ".join(f"${name} as {identifier(name)}" for name in values)
    work.db.execute(f"insert into csrl_store.runs by name select {row}", values)
    return run
