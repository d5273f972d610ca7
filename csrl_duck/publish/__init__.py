"""Copies of the results that readers can use while a job runs. Each changes from one whole run to the next."""

from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import duckdb

from csrl_duck.config import Config
from csrl_duck.engine.templates import text
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import BusyError, CsrlError, one_line
from csrl_duck.publish.edition import Edition
from csrl_duck.store.runs import read_runs
from csrl_duck.store.snapshot import write_snapshot

# A full disk or a limit on a file's size shows as any of these, depending on what was being written.
_FAILURES = (CsrlError, OSError, duckdb.OperationalError, duckdb.FatalException)
_READ_BY_DASHBOARDS = ("snapshot", "postgres")


def publish(work: Workspace, config: Config) -> None:
    """Tries every target, so that one failure does not leave the others stale."""
    work.progress.step("Publishing")
    try:
        edition = _take_edition(work, config)
    except _FAILURES as error:
        lead = f"Nothing was published, since the results could not be copied to {Path(work.folder.name).parent}"
        raise _unpublished(config, {lead: error}) from error
    failures: dict[str, Exception] = {}
    for name, target in config.publish.targets.items():
        try:
            import_module(f"{__name__}.{name}").write(edition, target)
            work.progress.info(f"Published {name}: {target}")
        except _FAILURES as error:
            failures[f"publish.{name}"] = error
    if failures:
        raise _unpublished(config, failures)


def publish_failure(work: Workspace, config: Config) -> None:
    """Shows dashboards that a run failed. It raises nothing of its own, which would hide that run's error."""
    targets = {name: target for name, target in config.publish.targets.items() if name in _READ_BY_DASHBOARDS}
    if targets:
        with suppress(*_FAILURES):
            edition = replace(_take_edition(work, config), after_failure=True)
            for name, target in targets.items():
                with suppress(*_FAILURES):
                    import_module(f"{__name__}.{name}").write(edition, target)


def _take_edition(work: Workspace, config: Config) -> Edition:
    """All targets read one private snapshot: the warehouse is soon free, and the user's tables are out of reach."""
    file = Path(work.folder.name) / "edition.duckdb"
    write_snapshot(work, config, file)
    work.db.execute(f"attach {text(str(file))} as edition (read_only)")
    return Edition(work, config, file, read_runs(work, "edition"))


def _unpublished(config: Config, failures: dict[str, Exception]) -> CsrlError:
    kind = BusyError if all(isinstance(error, BusyError) for error in failures.values()) else CsrlError
    stored = f"The results are stored in {config.path(config.database)}; `csrl publish` tries again without refitting."
    said = {place: error if isinstance(error, CsrlError) else one_line(error) for place, error in failures.items()}
    return kind("\n".join([*(f"{place}: {reason}" for place, reason in said.items()), stored]))
