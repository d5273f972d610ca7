"""Reads the current run's model for `--refresh`."""

from csrl_duck.config import Config
from csrl_duck.engine.workspace import Workspace
from csrl_duck.store.migrations import migrations, stored_format
from csrl_duck.store.runs import Run
from csrl_duck.store.warehouse import attached


def read_model_rows(work: Workspace, config: Config, run: Run, previous: Run | None) -> str | None:
    """Leaves the table `model_rows`, or else says why the stored model cannot serve this run."""
    if not (previous and previous.origin and run.origin):
        return "No models are stored"
    if previous.grain != run.grain:
        return "The keys or the frequency changed"
    if previous.origin > run.origin:
        return "The stored models have seen later sales"
    with attached(work, config, read_only=True):
        if previous.version != run.version or stored_format(work, "warehouse")[0] < len(migrations()):
            return "The stored models are from another version of csrl"
        work.create("store/landing/model_rows")
    return None
