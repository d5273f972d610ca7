"""The sections that govern a scheduled job."""

from pydantic import Field

from csrl_duck.config.section import Section


class Job(Section):
    wait_seconds: float = Field(default=60, ge=0)
    """How long to wait for a busy database, or for another run, before exiting with code 75."""


class Refresh(Section):
    max_age_days: int = Field(default=28, ge=0)
    """`--refresh` refits models whose origin is more than this many days before the new one."""


class Guards(Section):
    max_drop: float = Field(default=0.5, ge=0, le=1)
    """A run stops if the sales have lost more than this share of the previous run's rows or items."""
    max_age_days: int | None = Field(default=None, ge=0)
    """A run stops if its last period of sales ended more than this many days ago by the clock; no limit if left out."""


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
    postgres: str | None = None
    """A `postgresql://` URL, without the password, of a database that gets the results in one transaction."""
    postgres_schema: str = Field(default="csrl", min_length=1)
    """The PostgreSQL schema that gets the results."""
    keep_exports: int | None = Field(default=None, ge=2)
    """How many Parquet and CSV subfolders to keep; all if left out."""


class Operations(Section):
    """The sections above, under their names in csrl.toml."""

    job: Job = Job()
    refresh: Refresh = Refresh()
    guards: Guards = Guards()
    history: History = History()
    publish: Publish = Publish()
