"""What a planner reads beside the forecast: the sums over groups of items."""

from csrl_duck.config import Config
from csrl_duck.config.section import fold
from csrl_duck.decisions.groups import band_group
from csrl_duck.engine.steps import Step, Udf
from csrl_duck.errors import InputError, suggest
from csrl_duck.panel import Field, Panel

_BAND = Udf("band_group", lambda work: band_group, "bands struct(step integer, low double, high double)[]")
STEPS = (
    Step("planning/group_members", when="explained"),
    Step("planning/group_correlations", when="explained fitting", kept=True),
    Step("planning/group_forecasts", "Adding up groups", "explained", _BAND),
)


def groups(config: Config, panel: Panel) -> list[tuple[Field, ...]]:
    """The keys and attributes of each grouping in `forecast.groups`."""
    fields = {fold(field.name): field for field in (*panel.attributes, *panel.keys)}
    if unknown := [name for names in config.forecast.groups for name in names if fold(name) not in fields]:
        cure = suggest(unknown[0], [field.name for field in fields.values()])
        raise InputError(f"forecast.groups: {unknown[0]!r} is not a key or one of items.attributes. {cure}")
    return list(dict.fromkeys(tuple(fields[fold(name)] for name in names) for names in config.forecast.groups if names))
