"""A fitted model: tables and a little metadata. It is plain data, so loading one can never run code."""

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

_SPEC = "spec"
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


@dataclass(frozen=True)
class Model:
    """`tables` has those of `SHARED`, and `item_models`: each item's cluster, and any model of its own."""

    spec: Spec
    tables: Workspace
    faults: tuple[Fault, ...] = ()
    """Those of its fitting, with the items that they touched, if it was fitted here."""

    def pack(self) -> None:
        """Leaves `shared_models`, which has the spec and each shared table as bytes."""
        parts = {_SPEC: self.spec.model_dump_json().encode()}
        for name in filter(self.tables.owns, SHARED):
            parts[name] = as_bytes(self.tables.table(name).order("all").to_arrow_table())
        self.tables.load("shared_models", pa.table({"name": list(parts), "model": list(parts.values())}))

    def rows(self) -> pa.Table:
        """All of it as one table, which can be stored anywhere or sent to a worker. Items go by their labels."""
        self.pack()
        return self.tables.arrow("fit/model_rows")

    @classmethod
    def load(cls, work: Workspace, table: str) -> Self:
        """From a table of such rows, for the items that `work` has read."""
        parts = dict(work.table(table).filter("name is not null").select("name, model").fetchall())
        try:
            spec = Spec.model_validate_json(parts.pop(_SPEC, b""))
        except ValidationError:
            raise InputError("The model was not made by this version of csrl. Fit it again.") from None
        tables = work.schema("model")
        tables.create("fit/loaded_models", "item_models", rows=table)
        for name, packed in parts.items():
            tables.load(name, as_table(packed))
        return cls(spec, tables)

    def unsuited(self, panel: Panel, settings: Settings) -> str | None:
        """Why a refresh should fit afresh, if it should."""
        if changed := _changed(self.spec.reads | self.spec.purpose, reads_of(panel) | purpose_of(panel, settings)):
            return f"Since the models were stored, {changed} changed"
        if (age := (panel.origin - self.spec.fitted_on).days) > panel.config.refresh.max_age_days:
            return f"The stored models are {age} days old"
        if self.spec.faults:
            return f"The stored models had a fault in {' and '.join(self.spec.faults)}"
        if settings.trains and self.tables.is_empty("member_models"):
            return "There was too little history for models when they were stored"
        return None

    def require(self, panel: Panel) -> None:
        if changed := _changed(self.spec.reads, reads_of(panel)):
            raise InputError(f"The model does not suit this data: {changed} changed. Fit it again.")


def reads_of(panel: Panel) -> dict[str, JsonValue]:
    config = panel.config.model_dump(mode="json", include=set(_CONFIG_KEYS))
    return {
        "csrl's version": version("csrl-duck"),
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


def _changed(then: dict[str, JsonValue], now: dict[str, JsonValue]) -> str:
    # Custom features are numbered in their order, which equal dicts need not share.
    return " and ".join(name for name in now if repr(then.get(name)) != repr(now[name]))
