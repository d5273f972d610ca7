"""The sections that govern a scheduled job."""

from importlib.resources import files
from pathlib import Path
from typing import Self

from pydantic import Field, field_validator, model_validator

from csrl_duck.config.section import Names, Section
from csrl_duck.config.source import PostgresUrl
from csrl_duck.errors import suggest


class Job(Section):
    wait_seconds: float = Field(default=60, ge=0)
    """How long to wait for a busy database, or for another run, before exiting with code 75."""
    scheduler: str | None = None
    """The address of a Dask scheduler, such as `tcp://host:8786`, whose workers select and fit."""
    strict: bool = False
    """Fail, and store nothing, if there is any warning about the input."""


class Refresh(Section):
    max_age_days: int = Field(default=28, ge=0)
    """`--refresh` refits models whose origin is more than this many days before the new one."""


class Guards(Section):
    max_drop: float = Field(default=0.5, ge=0, le=1)
    """A run stops if the sales have lost more than this share of the previous run's rows, items or units."""
    max_factor: float = Field(default=10, gt=1)
    """A run stops if most items newly sell this many times more, or less, than usual; or 0.45 of that, if it lasts."""
    max_age_days: int | None = Field(default=None, ge=0)
    """A run stops if its last period of sales ended more than this many days before today (or `--as-of`)."""


class History(Section):
    keep_runs: int | None = Field(default=None, ge=1)
    """How many runs of each command to keep; all if left out. Live costs are kept regardless."""


class Publish(Section):
    snapshot: str | None = None
    """A DuckDB file that holds only the results and is swapped in whole, for BI tools to read."""
    parquet: str | None = None
    """A folder that gets a new subfolder of Parquet files for each run."""
    csv: str | None = None
    """A folder that gets a new subfolder of CSV files for each run."""
    xlsx: str | None = None
    """A workbook with a sheet for each table that a planner reads, replaced after each run."""
    postgres: PostgresUrl | None = None
    """A `postgresql://` URL, without the password, of a database that gets the results in one transaction."""
    postgres_schema: str = Field(default="csrl", min_length=1)
    """The PostgreSQL schema that gets the results."""
    functions: bool = False
    """Also install the forecasting functions in `postgres`, and publish the model there. It needs a superuser."""
    python: str | None = None
    """For `functions`: a Python on the server that has this version of csrl. By default, the one that runs csrl."""
    keep_exports: int | None = Field(default=None, ge=2)
    """How many Parquet and CSV subfolders to keep; all if left out."""
    tables: Names = ()
    """The tables for every target but the snapshot. If left out: all but `model`; for CSV and xlsx, a planner's."""

    @property
    def targets(self) -> dict[str, str]:
        names = ("snapshot", "parquet", "csv", "xlsx", "postgres")
        return {name: target for name in names if (target := getattr(self, name))}

    @property
    def has_model(self) -> bool:
        return self.functions or "model" in self.tables

    @field_validator("tables")
    @classmethod
    def _tables_exist(cls, tables: tuple[str, ...]) -> tuple[str, ...]:
        known = sorted(file.name.removesuffix(".toml") for file in (files("csrl_duck.sql") / "store/schema").iterdir())
        for table in tables:
            if table not in known:
                raise ValueError(f"there is no table {table!r}. {suggest(table, known)}")
        return tables

    @model_validator(mode="after")
    def _targets_differ(self) -> Self:
        if len({Path(target) for target in self.targets.values()}) < len(self.targets):
            raise ValueError("two targets are the same. Give each its own file or folder.")
        if self.functions and not self.postgres:
            raise ValueError(
                "`functions` needs `postgres`, the server that gets them. `csrl serve` starts one for you."
            )
        return self


class Operations(Section):
    """The sections above, under their names in csrl.toml."""

    job: Job = Job()
    refresh: Refresh = Refresh()
    guards: Guards = Guards()
    history: History = History()
    publish: Publish = Publish()
