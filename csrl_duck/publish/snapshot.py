"""Publishes a DuckDB file. A reader keeps the file that it opened until its last connection closes."""

import shutil
from pathlib import Path

from csrl_duck.publish.edition import Edition
from csrl_duck.publish.files import Maker, replacing
from csrl_duck.store.snapshot import snapshot_runs


def write(edition: Edition, target: str) -> None:
    path = edition.config.path(target).resolve()
    with replacing(edition, path, lambda file: _maker(edition, file)) as partial:
        shutil.copyfile(edition.file, partial)
        # A log left beside the old file would be replayed into the new one.
        path.with_name(f"{path.name}.wal").unlink(missing_ok=True)


def _maker(edition: Edition, path: Path) -> Maker:
    if not (runs := snapshot_runs(edition.work, path)):
        return Maker.USER
    return Maker.THIS_PROJECT if edition.has_run(runs[0].started_at) else Maker.ANOTHER_PROJECT
