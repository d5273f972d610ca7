"""Finds the columns that the config names in its features, groups and scenarios."""

from dataclasses import replace
from itertools import pairwise

from csrl_duck.config.planning import Scenario as ScenarioSettings
from csrl_duck.config.section import fold
from csrl_duck.errors import InputError, suggest
from csrl_duck.field import Field
from csrl_duck.panel import Panel, Ratios, Scenario
from csrl_duck.pipeline.stage.custom_features import checked


def resolved(panel: Panel) -> Panel:
    panel, custom = replace(panel, price=_price(panel)), panel.config.features.custom
    return replace(
        panel,
        ratios=_ratios(panel),
        custom=checked(panel, custom, "features.custom") if custom else None,
        groups=_groups(panel),
        scenarios=tuple(_scenario(panel, name, given) for name, given in panel.config.scenarios.items()),
    )


def _price(panel: Panel) -> Field | None:
    name = panel.config.sales.price
    price = next((known for known in panel.known if name and fold(known.name) == fold(name)), None)
    if name and not price:
        raise InputError(f"sales.price: {name!r} holds text. Name a column of numbers.")
    return price


def _ratios(panel: Panel) -> Ratios:
    declared, demand = panel.config.features, Field(panel.config.sales.demand, "demand")
    measures = {measure.name: measure for measure in (*panel.known, *panel.past, demand)}

    def measure(name: str) -> Field:
        if name not in measures:
            raise InputError(f"features: {name!r} is not the demand or a numeric covariate. {suggest(name, measures)}")
        return measures[name]

    return Ratios(
        tuple(pairwise(map(measure, declared.funnel))),
        tuple((measure(total), measure(part)) for total, parts in declared.channels.items() for part in parts),
        tuple((measure(ordered), measure(paid)) for ordered, paid in declared.lost_sales.items()),
    )


def _groups(panel: Panel) -> tuple[tuple[Field, ...], ...]:
    fields, groups = (
        {fold(field.name): field for field in (*panel.attributes, *panel.keys)},
        panel.config.forecast.groups,
    )
    if unknown := [name for names in groups for name in names if fold(name) not in fields]:
        cure = suggest(unknown[0], [field.name for field in fields.values()])
        raise InputError(f"forecast.groups: {unknown[0]!r} is not a key or one of items.attributes. {cure}")
    return tuple(dict.fromkeys(tuple(fields[fold(name)] for name in names) for names in groups if names))


def _scenario(panel: Panel, name: str, given: ScenarioSettings) -> Scenario:
    known = {fold(field.name): field for field in panel.known}
    for column in given.set:
        if fold(column) not in known:
            cure = suggest(column, [field.name for field in panel.known]) if known else "Add it to sales.known."
            raise InputError(f"scenarios.{name}: {column!r} is not a known column. {cure}")
    expressions = {f"set.{column}": str(value) for column, value in given.set.items()} | {"where": given.where}
    custom = checked(panel, expressions, f"scenarios.{name}")
    if late := [each.name for each in custom.expressions if each.at_origin]:
        raise InputError(f"scenarios.{name}: {late[0]!r} reads a column that is not known for the future.")
    changed = [known[fold(column)] for column in given.set]
    shifts_price = any(
        field == panel.price and field.name.lower() in each.columns
        for field, each in zip(changed, custom.expressions, strict=False)
    )
    return Scenario(name, changed, custom, shifts_price)
