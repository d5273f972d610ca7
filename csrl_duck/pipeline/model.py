"""A fitted model: tables and a little metadata. It is plain data, so loading one can never run code."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from importlib.metadata import version
from typing import Self

import pyarrow as pa
from pydantic import BaseModel, JsonValue, ValidationError

from csrl_duck.config.model import Settings
from csrl_duck.engine.packing import as_bytes, as_table
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError
from csrl_duck.models.faults import Fault
from csrl_duck.panel import Panel
from csrl_duck.pipeline.features.feature_set import Features

SHARED = (
    "plan_weights",
    "rivalry",
    "effect_priors",
    "member_models",
    "blend_weights",
    "cluster_votes",
    "correlations",
    "group_correlations",
)
"""What all items share. A method that has no use for one of these tables lacks it."""

SPEC = "spec"
_VERSION = "csrl's version"
_CONFIG_KEYS = {
    "sales": ("demand", "available", "aggregate", "price"),
    "items": ("cluster", "country"),
    "forecast": ("country",),
    "features": ("funnel", "channels", "lost_sales", "custom"),
}


class Spec(BaseModel, frozen=True):
    fitted_on: date
    """The origin at which the shared tables were learnt."""
    settings: Settings
    features: Features
    reads: dict[str, JsonValue]
    """All that decides what the features mean, by the name that a user knows. A panel must agree with it."""
    purpose: dict[str, JsonValue]
    """What else it was fitted for. It can serve another purpose, but a new fit would serve that better."""
    faults: tuple[str, ...] = ()
    """The shared parts that had a fault while it was fitted."""

    @classmethod
    def read(cls, parts: Mapping[str, bytes]) -> Self:
        try:
            spec = cls.model_validate_json(parts.get(SPEC) or b"")
        except ValidationError:
            raise InputError("The model was not made by this version of csrl. Fit it again.") from None
        if (theirs := spec.reads.get(_VERSION)) != (ours := version("csrl-duck")):
            raise InputError(f"The model was made by csrl {theirs}, and this is {ours}. Fit it again.")
        return spec


@dataclass(frozen=True)
class Model:
    """`tables` has those of `SHARED`, and `item_models`: each item's cluster, and any model of its own."""

    spec: Spec
    tables: Workspace
    faults: tuple[Fault, ...] = ()
    """Those of its fitting, with the items that they touched, if it was fitted here."""

    def pack(self, recipe: Mapping[str, bytes]) -> None:
        """Leaves `shared_models`, which has the spec, the parts of a recipe and each shared table as bytes."""
        parts = {SPEC: self.spec.model_dump_json().encode(), **recipe}
        for name in filter(self.tables.owns, SHARED):
            parts[name] = as_bytes(self.tables.table(name).order("all").to_arrow_table())
        self.tables.load("shared_models", pa.table({"name": list(parts), "model": list(parts.values())}))

    @classmethod
    def load(cls, work: Workspace, table: str) -> Self:
        """From a table with the rows of `csrl.model`, for the items that `work` has read."""
        parts = dict(work.table(table).filter("csrl_details is null").select("csrl_part, csrl_model").fetchall())
        spec, tables = Spec.read(parts), work.root.schema("model")
        work.append("fit/loaded_models", "item_models", into=tables, rows=table)
        for name in parts.keys() & SHARED:
            tables.load(name, as_table(parts[name]))
        return cls(spec, tables)

    def unsuited(self, panel: Panel, settings: Settings) -> str | None:
        """Why a refresh should fit afresh, if it should."""
        if changed := differing(self.spec.reads | self.spec.purpose, reads_of(panel) | purpose_of(panel, settings)):
            return f"Since the models were stored, {' and '.join(changed)} changed"
        if (age := (panel.origin - self.spec.fitted_on).days) > panel.config.refresh.max_age_days:
            return f"The stored models are {age} days old"
        if self.spec.faults:
            return f"The stored models had a fault in {' and '.join(self.spec.faults)}"
        if settings.trains and self.tables.is_empty("member_models"):
            return "There was too little history for models when they were stored"
        return None

    def require(self, panel: Panel) -> None:
        then, now = self.spec.reads, reads_of(panel)
        if changes := [f"{name} changed from {then.get(name)!r} to {now[name]!r}" for name in differing(then, now)]:
            raise InputError(f"The model does not suit this data: {'; '.join(changes)}. Fit it again.")


def reads_of(panel: Panel) -> dict[str, JsonValue]:
    config = panel.config.model_dump(mode="json", include=set(_CONFIG_KEYS))
    return {
        _VERSION: version("csrl-duck"),
        "the keys": [key.name.lower() for key in panel.keys],
        "the frequency": panel.frequency.name,
        "the known columns": [field.name for field in panel.known],
        "the past columns": [field.name for field in panel.past],
        "the attributes": [field.name for field in panel.attributes],
        **{f"{section}.{key}": config[section][key] for section, keys in _CONFIG_KEYS.items() for key in keys},
    }


def purpose_of(panel: Panel, settings: Settings) -> dict[str, JsonValue]:
    return {
        "forecast.horizon": panel.horizon,
        "forecast.groups": [[field.name for field in group] for group in panel.groups],
        **{f"model.{key}": value for key, value in settings.model_dump(mode="json").items()},
    }


def differing(then: dict[str, JsonValue], now: dict[str, JsonValue]) -> list[str]:
    # Custom features are numbered in their order, which equal dicts need not share.
    return [name for name in now if repr(then.get(name)) != repr(now[name])]
