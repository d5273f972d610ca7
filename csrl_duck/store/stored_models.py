"""Loads the current run's models and running state for `--refresh`. They are data; none of it is code."""

from csrl_duck.config import Config
from csrl_duck.engine.workspace import Workspace
from csrl_duck.store.catalog import declared
from csrl_duck.store.migrations import migrations, stored_columns, stored_format
from csrl_duck.store.runs import Run
from csrl_duck.store.warehouse import attached

_MODEL = {"fitted_on": "date", "fingerprint": "varchar", "model": "blob"}
_MODELS = {"item_models": {"cluster": "integer", **_MODEL}, "shared_models": {"name": "varchar", **_MODEL}}
STATE = ("settled_items", "settled_effects", "settled_years")
"""The running state. It is a cache with the columns of its work tables, so it needs no migration."""
_PER_RUN = ("selected_features", "decompositions")


def load_stored_models(work: Workspace, config: Config, run: Run, previous: Run | None) -> bool:
    """Creates the `stored_*` work tables, if what is stored may be used."""
    tables = _MODELS | {name: {column.name: column.type for column in declared()[name].columns} for name in _PER_RUN}
    # Models from a later origin have seen sales that this run must not.
    if previous and previous.grain == run.grain and previous.origin and run.origin and previous.origin <= run.origin:
        with attached(work, config, read_only=True):
            needed = {(name, column) for name, columns in tables.items() for column in columns}
            if stored_format(work, "warehouse")[0] == len(migrations()) and needed <= stored_columns(work, "warehouse"):
                for name, columns in tables.items():
                    shape = {"per_item": name != "shared_models", "per_run": name in _PER_RUN}
                    work.create(
                        "landing/stored_rows", f"stored_{name}", table=name, columns=columns, run=previous, **shape
                    )
                for name in {name for name, _ in stored_columns(work, "warehouse")} & set(STATE):
                    shape = {"per_item": True, "per_run": False}
                    work.create("landing/stored_rows", f"stored_{name}", table=name, columns=(), run=previous, **shape)
                return True
    work.progress.info("No stored models suit this data and origin, so all are fitted afresh.")
    return False
