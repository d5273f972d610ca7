"""Builds the table `examples`. The features themselves are defined in sql/features/classes."""

from collections.abc import Callable
from dataclasses import astuple, dataclass, field
from itertools import count, pairwise
from typing import Any

import numpy as np
import pyarrow as pa

from csrl_duck.config import Config
from csrl_duck.config.section import fold
from csrl_duck.engine.steps import Step
from csrl_duck.engine.templates import Sql, identifier, render
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError, suggest
from csrl_duck.panel import Field, Panel
from csrl_duck.pipeline import seasons
from csrl_duck.pipeline.clusters import CLUSTER_ITEMS
from csrl_duck.pipeline.custom_features import custom_features

SURVEY = (
    Step("fit/item_costs"),
    Step("clusters/item_clusters", "Clustering items", udf=CLUSTER_ITEMS),
    Step("features/attribute_values", when="learning"),
    Step("features/shared_attributes", when="learning fitting", kept=True),
)
GROUPING = (
    Step("features/group_names", when="learning", kept=True),
    Step("features/memberships", when="learning"),
    *seasons.STEPS,
)
PLANS = (
    *seasons.OF_ITEMS,
    Step("features/period_effects"),
    Step("features/plan_lifts", when="adjusting unplanned"),
    Step("features/item_plans", when="learning"),
)
LEVELS = Step("features/item_levels")
GROUP_WINDOWS = (Step("features/group_periods", when="learning"), Step("features/group_windows", when="learning"))
EXAMPLES = (
    Step("features/item_seasons", when="learning daily"),
    Step("features/item_years", when="learning yearly"),
    Step("features/example_keys", when="learning"),
    Step("features/item_windows", when="learning"),
    Step("features/custom_values", when="learning custom"),
    Step("features/examples", when="learning"),
)

_FEW_PERIODS = 20_000
_VALIDATION_ORIGINS = 4
_EXAMPLE_COLUMNS = ("item", "t", "step", "role", "draw", "capped", "factor", "rest", "scale", "target")


@dataclass(frozen=True)
class Feature:
    name: str
    kind: str
    description: str


@dataclass
class _Declarations:
    """Collects the features that the templates declare, and names each one's column."""

    features: list[Feature] = field(default_factory=list)

    def __call__(self, kind: str, name: str, description: str, caller: Callable[[], str]) -> Sql:
        taken = {*_EXAMPLE_COLUMNS, *(feature.name.casefold() for feature in self.features)}
        spellings = (f"{name}_{number}" if number > 1 else str(name) for number in count(1))
        unique = next(spelling for spelling in spellings if spelling.casefold() not in taken)
        self.features.append(Feature(unique, kind, str(description)))
        # Adding and taking away 1e6 rounds to ten decimals, far faster than `round`. Otherwise a constant less its
        # own mean would be rounding noise, which learners standardise into a feature like any other.
        value = f"try_cast({str(caller()).strip()} as double) + 1e6 - 1e6"
        return Sql(f"    try_cast({value} as float) as {identifier(unique)},\n")


def declared(work: Workspace) -> Workspace:
    """Lists the features in the table `features`, and gives the templates their columns. Needs `SURVEY`."""
    if not work.context["learning"]:
        return work
    shared = [name for (name,) in work.db.execute("select attribute from shared_attributes order by rank").fetchall()]
    groupings = [("all_items", "all items"), ("cluster", "similar items")]
    work = work.given(groupings=groupings + [(f"same_{name}", f"items with the same {name}") for name in shared])
    found = _Declarations()
    render("features/examples", **work.context, declarations=lambda: found)
    names, kinds, descriptions = zip(*map(astuple, found.features), strict=True)
    positions = np.arange(len(names), dtype=np.int32)
    work.load("features", pa.table({"position": positions, "name": names, "class": kinds, "description": descriptions}))
    return work.given(feature_columns=[identifier(name) for name in names], declarations=_Declarations)


def context(work: Workspace, config: Config, panel: Panel) -> dict[str, Any]:
    """What the feature templates need to know. With `scaled` false, they leave demand in units."""
    frequency = panel.frequency
    [(history, items, periods, stockouts, holidays, unplanned)] = work.rows("features/facts")
    origins = _validation_origins(history, panel.horizon, frequency.validation)
    cut = min(origins, default=0)
    # The season to be forecast, in earlier years that have a year before them.
    earlier = [-back * frequency.year for back in (1, 2) if history >= (back + 1) * frequency.year + frequency.short]
    earlier = [
        origin for origin in earlier if origin + panel.horizon <= cut and 4 * panel.horizon * len(earlier) <= history
    ]
    # A second example of each period makes up for little data, or for the items that the pilot leaves out.
    twice = periods < _FEW_PERIODS or items > work.context["pilot_size"]
    return {
        "scaled": True,
        "history": history,
        "daily": frequency.daily,
        "price": _price(config, panel),
        "draws": min(2 if twice else 1, panel.horizon),
        "stockouts": stockouts,
        "holidays": holidays,
        "unplanned": unplanned,
        "yearly": frequency.year > 1 and history >= frequency.year + frequency.medium,
        "validation_origins": [*earlier, *origins],
        "cut": cut,
        "season_origins": earlier,
        "custom": custom_features(work, config, panel),
        **_ratios(config, panel),
    }


def _price(config: Config, panel: Panel) -> Field | None:
    name = config.sales.price
    price = next((known for known in panel.known if name and fold(known.name) == fold(name)), None)
    if name and not price:
        raise InputError(f"sales.price: {name!r} holds text. Name a column of numbers.")
    return price


def _validation_origins(history: int, horizon: int, usual: int) -> list[int]:
    """Earlier origins whose forecasts are checked against what happened. Most of the history stays for training."""
    earliest = min(max(usual, horizon), history // 3)
    if earliest < 1:
        return []
    spread = np.linspace(earliest, min(horizon, earliest), _VALIDATION_ORIGINS)
    return sorted({-round(periods) for periods in spread})


def _ratios(config: Config, panel: Panel) -> dict[str, Any]:
    """The pairs of measures that `[features]` declares."""
    measures = {measure.name: measure for measure in (*panel.known, *panel.past)}
    measures[config.sales.demand] = Field(config.sales.demand, "demand")

    def measure(name: str) -> Field:
        if name not in measures:
            raise InputError(f"features: {name!r} is not the demand or a numeric covariate. {suggest(name, measures)}")
        return measures[name]

    declared = config.features
    ratios = {
        "funnel": list(pairwise(map(measure, declared.funnel))),
        "channels": [(measure(total), measure(part)) for total, parts in declared.channels.items() for part in parts],
        "lost_sales": [(measure(ordered), measure(paid)) for ordered, paid in declared.lost_sales.items()],
    }
    used = dict.fromkeys(part for pairs in ratios.values() for pair in pairs for part in pair)
    return {**ratios, "ratio_measures": list(used)}
