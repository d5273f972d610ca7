"""What a run stores so that `--refresh` need not learn it again, and whether that is still good."""

import hashlib
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

import pyarrow as pa

from csrl_duck.config import Config
from csrl_duck.engine.packing import as_bytes, as_table
from csrl_duck.engine.workspace import Workspace
from csrl_duck.models.faults import Fault
from csrl_duck.pipeline.own_models import OWN_FIT

_FAULTS = "faults"


def plan_reuse(work: Workspace, config: Config, kept: Sequence[str], stored: bool) -> dict[str, Any]:
    """The templates' values for a refresh or a full fit. For a refresh, it leaves each kept table as `stored_*`."""
    origin, max_age = work.context["panel"].origin, config.refresh.max_age_days
    fingerprint = _fingerprint(work, config, kept)
    rows = work.db.table("stored_shared_models").to_arrow_table().to_pylist() if stored else []
    tables, reusing = {row["name"]: as_table(row["model"]) for row in rows}, False
    if rows and rows[0]["fingerprint"] != fingerprint:
        work.progress.info("csrl's version, the config or the data's columns changed, so all models are fitted afresh.")
    elif rows and (age := (origin - rows[0]["fitted_on"]).days) > max_age:
        work.progress.info(f"The stored models are {age} days old, so all are fitted afresh.")
    elif _FAULTS in tables:
        parts = " and ".join(tables[_FAULTS]["part"].to_pylist())
        work.progress.info(f"The last run had a fault in {parts}, so all models are fitted afresh.")
    elif rows and not tables.get("member_models"):
        work.progress.info("No models were stored, so there are none to reuse.")
    elif rows:
        reusing, origin = True, rows[0]["fitted_on"]
        for name, table in tables.items():
            work.load(f"stored_{name}", table)
    stamp = {"fitted_on": origin, "fingerprint": fingerprint, "max_age": max_age}
    return {"reusing": reusing, "fitting": not reusing, **stamp}


def store_kept(work: Workspace, kept: Sequence[str], faults: Sequence[Fault]) -> None:
    """Leaves `shared_models`: each kept table as bytes, and any parts whose faults may have spoilt them."""
    stamp = {name: work.context[name] for name in ("fitted_on", "fingerprint")}
    tables = {name: work.db.table(name).order("all").to_arrow_table() for name in kept if work.has(name)}
    # A refresh tries again by itself for each item that has no model.
    if parts := sorted({fault.part for fault in faults} - {OWN_FIT}):
        tables[_FAULTS] = pa.table({"part": parts})
    rows = [{"name": name, **stamp, "model": as_bytes(table)} for name, table in tables.items()]
    work.load("shared_models", pa.Table.from_pylist(rows))


def _fingerprint(work: Workspace, config: Config, kept: Sequence[str]) -> str:
    """Covers all that decides what the features are and how models are trained, but not where the data lies."""
    panel = work.context["panel"]
    settings = {
        "model": True,
        "features": True,
        "forecast": {"country", "groups"},
        "sales": {"demand", "available", "aggregate", "price"},
        "items": {"cluster", "country"},
    }
    parts = (
        version("csrl-duck"),
        kept,
        config.model_dump_json(include=settings),  # type: ignore[arg-type]
        (panel.frequency.name, panel.horizon, panel.known, panel.past, panel.attributes),
        [work.context[fact] for fact in ("members", "stockouts", "holidays", "yearly")],
    )
    return hashlib.sha256(repr(parts).encode()).hexdigest()
