"""Which features a model has. They are defined in sql/features/classes."""

from collections.abc import Callable
from itertools import count
from typing import NamedTuple

import pyarrow as pa
from pydantic import BaseModel

from csrl_duck.engine.templates import Sql, exported, identifier
from csrl_duck.panel import Panel

_EXAMPLE_COLUMNS = ("item", "t", "step", "split", "draw", "capped", "factor", "other_factor", "target_scale", "target")


class Feature(NamedTuple):
    name: str
    kind: str
    description: str


class Features(BaseModel, frozen=True):
    """They are chosen when a model is fitted, and stay the same whatever data it later sees."""

    horizon: int
    """The longest step that is trained on. A forecast further ahead counts as one of this step."""
    yearly: bool = False
    holidays: bool = False
    stockouts: bool = False
    shared_attributes: tuple[str, ...] = ()
    effects: bool = True
    """Demand is adjusted for the calendar and the plans."""
    scaled: bool = True
    """Demand is divided by its level at the origin."""
    each: tuple[Feature, ...] = ()

    @property
    def groupings(self) -> list[tuple[str, str]]:
        """The name and the description of each way in which items are grouped."""
        shared = [(f"same_{name}", f"items with the same {name}") for name in self.shared_attributes]
        return [("all_items", "all items"), ("cluster", "similar items"), *shared]

    def collector(self) -> "_Collector":
        return _Collector()

    def table(self) -> pa.Table:
        rows = [dict(zip(_SCHEMA.names, (place, *each), strict=True)) for place, each in enumerate(self.each)]
        return pa.Table.from_pylist(rows, _SCHEMA)


_SCHEMA = pa.schema({"position": pa.int32(), "name": pa.string(), "class": pa.string(), "description": pa.string()})


def choose_features(panel: Panel, horizon: int, effects: bool = True, scaled: bool = True) -> Features:
    """Those for which the panel has the data."""
    work, frequency = panel.tables, panel.frequency
    shared = work.rows("features/groups/shared_attributes") if panel.attributes else []
    features = Features(
        horizon=horizon,
        yearly=frequency.year > 1 and panel.history >= frequency.year + frequency.medium,
        holidays=not work.is_empty("public_holidays"),
        stockouts=panel.has_stockouts,
        shared_attributes=tuple(name for (name,) in shared),
        effects=effects,
        scaled=scaled,
    )
    subjects = {"panel": panel, "timeline": panel.timeline, "frequency": frequency, "features": features}
    collector = exported("features/examples", "feature", **subjects, first_origin=0)
    return features.model_copy(update={"each": tuple(collector.found)})


class _Collector:
    """`{% call feature(...) %}` in the templates: notes the feature, and gives its expression a name of its own."""

    def __init__(self) -> None:
        self.found: list[Feature] = []

    def __call__(self, kind: str, name: str, description: str, caller: Callable[[], str]) -> Sql:
        taken = {*_EXAMPLE_COLUMNS, *(feature.name.casefold() for feature in self.found)}
        spellings = (f"{name}_{number}" if number > 1 else str(name) for number in count(1))
        unique = next(spelling for spelling in spellings if spelling.casefold() not in taken)
        self.found.append(Feature(unique, kind, str(description)))
        # Adding and taking away 1e6 rounds to ten decimals, far faster than `round`. Otherwise a constant less its
        # own mean would be rounding noise, which learners standardise into a feature like any other.
        value = f"try_cast({str(caller()).strip()} as double) + 1e6 - 1e6"
        return Sql(f"    try_cast({value} as float) as {identifier(unique)},\n")
