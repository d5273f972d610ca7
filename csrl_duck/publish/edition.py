"""The results that are being published."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import duckdb

from csrl_duck.config import Config
from csrl_duck.engine.templates import identifier
from csrl_duck.engine.workspace import Workspace
from csrl_duck.store.catalog import Layout, Table, declared, layout_of
from csrl_duck.store.runs import Run
from csrl_duck.store.views import newest_keys, shown_runs


@dataclass(frozen=True)
class Edition:
    """A snapshot in `file`, attached to the workspace as `edition`. `runs` are the warehouse's, the newest first."""

    work: Workspace
    config: Config
    file: Path
    runs: list[Run]
    after_failure: bool = False
    """Its only news is that a run failed."""

    @property
    def run(self) -> Run:
        """The newest run that it shows."""
        return next(run for run in self.runs if run.is_current)

    def has_run(self, started_at: datetime) -> bool:
        """Warehouses number their runs alike, but no two start one in the same microsecond."""
        return any(run.started_at == started_at for run in self.runs)

    def tables(self, spreadsheet: bool = False) -> list[Table]:
        if self.config.publish.tables:
            return [declared()[name] for name in dict.fromkeys(self.config.publish.tables)]
        tables = [
            table for table in declared().values() if (table.spreadsheet if spreadsheet else not table.on_request)
        ]
        return sorted(tables, key=lambda table: table.name != "forecasts")

    def layout(self, table: Table) -> Layout:
        """Its keys and result columns, without any attributes."""
        return layout_of(table, newest_keys(shown_runs(table, self.runs)))

    def rows(self, table: Table) -> duckdb.DuckDBPyRelation:
        return self.work.db.sql(f"from edition.csrl.{identifier(table.name)}")

    def columns(self, table: Table) -> list[tuple[str, str, str]]:
        """The name, type and comment of each column."""
        return self.work.rows("publish/columns", table=table.name)
