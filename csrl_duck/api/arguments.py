"""The named arguments that the SQL and Python functions share, and the config that they stand for."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import date
from typing import Any

from pydantic import TypeAdapter, ValidationError

from csrl_duck.config.data import CostTerms
from csrl_duck.config.model import Backtest, Settings
from csrl_duck.errors import InputError, suggest

CONFIG_KEYS = {
    "sales": "sales.source",
    "item_col": "sales.item",
    "date_col": "sales.date",
    "demand_col": "sales.demand",
    "horizon": "forecast.horizon",
    "over_cost": "costs.over",
    "under_cost": "costs.under",
    "service_level": "costs.service_level",
    "costs": "costs.source",
    "known_cols": "sales.known",
    "past_cols": "sales.past",
    "available_col": "sales.available",
    "sum_rows": "sales.sum_rows",
    "items": "items.source",
    "attribute_cols": "items.attributes",
    "frequency": "forecast.frequency",
    "week_start": "forecast.week_start",
    "country": "forecast.country",
    "timezone": "sales.timezone",
    **{name: f"model.{name}" for name in Settings.model_fields},
    **{name: f"backtest.{name}" for name in Backtest.model_fields},
}
_REQUIRED = ("sales", "item_col", "date_col", "demand_col", "horizon")
_NAMES = {key: name for name, key in CONFIG_KEYS.items()}


def refuse_unknown(names: Iterable[str], known: Iterable[str]) -> None:
    known = list(known)
    if unknown := [name for name in names if name not in known]:
        raise InputError(*(f"There is no argument {name!r}. {suggest(name, known)}" for name in unknown))


def config_values(settings: Any, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """The sections of csrl.toml in `settings`, with each argument laid over its key."""
    refuse_unknown(arguments, CONFIG_KEYS)
    if not isinstance(settings, Mapping):
        raise InputError("settings takes sections of csrl.toml, such as {'features': {'funnel': ['views', 'carts']}}.")
    values = {name: dict(section) if isinstance(section, Mapping) else section for name, section in settings.items()}
    given = {name: value for name, value in arguments.items() if value is not None}
    for name, key in CONFIG_KEYS.items():
        section = key.partition(".")[0]
        if (name in given or name in _REQUIRED) and not isinstance(values.setdefault(section, {}), dict):
            raise InputError(f"{section} must be a section, with keys such as {key}.")
    _drop_replaced(values, given)
    for name, value in given.items():
        section, key = CONFIG_KEYS[name].split(".")
        values[section][key] = value
    if "costs" in given and not values["costs"].keys() & CostTerms.model_fields.keys():
        values["costs"] |= {"over": "over_cost", "under": "under_cost"}
    return values


def _drop_replaced(values: dict[str, Any], given: Mapping[str, Any]) -> None:
    """A table replaces a section's query, and one way of stating costs replaces another."""
    for section in given.keys() & {"sales", "items", "costs"}:
        for key in ("query", "postgres"):
            values[section].pop(key, None)
    if ways := given.keys() & {"service_level", "over_cost", "under_cost"}:
        kept = () if "service_level" in ways else ("over", "under")
        for term in CostTerms.model_fields.keys() - kept:
            values["costs"].pop(term, None)


def complete(values: dict[str, Any]) -> None:
    """For a call with no config: names the arguments that it cannot do without, and fills in its own defaults."""
    # A forgotten key merges series, and the caller of a function may never see a warning.
    values["sales"].setdefault("sum_rows", False)
    places = {name: CONFIG_KEYS[name].split(".") for name in _REQUIRED}
    problems = [f"{name} is required." for name, (section, key) in places.items() if key not in values[section]]
    values.setdefault("costs", {"service_level": 0.5})
    if values["costs"].keys() in ({"over"}, {"under"}):
        problems.append("Give both over_cost and under_cost.")
    elif "service_level" in values["costs"] and values["costs"].keys() & {"over", "under"}:
        problems.append("Give over_cost and under_cost, or service_level, not both.")
    if problems:
        raise InputError(*problems)


def source_sections(values: Mapping[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each section of a config that says where its rows come from, and its name."""
    for name, section in values.items():
        several = isinstance(section, list | tuple)
        for number, one in enumerate(section if several else [section], 1):
            if isinstance(one, dict) and one.keys() & {"source", "query"}:
                yield f"{name} {number}" if several else name, one


def origin(as_of: Any) -> date | None:
    try:
        return TypeAdapter(date | None).validate_python(as_of)
    except ValidationError:
        raise InputError(f"as_of: {as_of!r} is not a date. Write one such as '2024-12-31'.") from None


@contextmanager
def naming_arguments() -> Iterator[None]:
    """Makes errors speak of arguments, not of the config keys that they stand for."""
    try:
        yield
    except InputError as error:
        raise InputError(*map(in_argument_names, error.problems)) from None


def in_argument_names(message: str) -> str:
    message = message.replace("`over` and `under`", "`over_cost` and `under_cost`")
    message = message.replace("--as-of", "as_of").removeprefix("config: ")
    return re.sub(r"(?<![\w'.])[a-z]+\.\w+", lambda found: _NAMES.get(found[0], found[0]), message)
