"""What one run remembers of earlier ones: the orders issued, the stock counted, and what was to be on the shelf."""

from collections.abc import Sequence
from datetime import timedelta

from csrl_duck.config import Config
from csrl_duck.engine.packing import as_bytes, as_table
from csrl_duck.engine.workspace import Workspace
from csrl_duck.field import Field
from csrl_duck.frequency import FREQUENCIES, MONTH
from csrl_duck.store.migrations import stored_columns
from csrl_duck.store.runs import Run
from csrl_duck.store.warehouse import attached


def recall(work: Workspace, config: Config, keys: Sequence[Field], previous: Run | None) -> None:
    """Fills the tables `remembered_*`. Evidence is weighed over `medium` to each side of a period, so twice that do."""
    if not (previous and previous.origin):
        return
    frequency = FREQUENCIES.get(previous.frequency or "", MONTH)
    since = previous.origin - timedelta(2 * frequency.medium * frequency.days)
    with attached(work, config, read_only=True):
        if ("orders", "counted_on") in stored_columns(work, "warehouse"):
            work.execute("store/memory/recall", run=previous, since=since, key_names=[key.name for key in keys])


def recall_positions(work: Workspace, config: Config, run: Run, earlier: Sequence[Run]) -> None:
    """Leaves `earlier_positions`, if the last live run with other input has them."""
    compared = _compared_with(run, earlier)
    if not compared or (compared.version, compared.grain) != (run.version, run.grain):
        return
    with attached(work, config, read_only=True):
        if ("positions", "rows") in stored_columns(work, "warehouse"):
            found = "select rows from warehouse.csrl_store.positions where run_id = ?"
            for (packed,) in work.db.execute(found, [compared.run_id]).fetchall():
                work.load("earlier_positions", as_table(packed))


def remember(work: Workspace, run: Run, earlier: Sequence[Run]) -> None:
    """In the database in use, for a live run whose items have landed."""
    written = work.holders()
    work.execute("store/memory/keep", run=run, written=written)
    compared = _compared_with(run, earlier)
    work.db.execute("delete from csrl_store.positions where run_id <> ?", [compared.run_id if compared else 0])
    if "positions" in written:
        rows = work.db.sql(f"select {run.run_id} as run_id, * from {work.located('positions')}").to_arrow_table()
        work.db.execute("insert into csrl_store.positions values (?, ?)", [run.run_id, as_bytes(rows)])


def _compared_with(run: Run, earlier: Sequence[Run]) -> Run | None:
    return next((each for each in earlier if each.is_live and each.fingerprint != run.fingerprint), None)
