"""The named arguments that the SQL and Python functions share, and the config that they stand for."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import date
from difflib import get_close_matches
from typing import Any

from pydantic import TypeAdapter, ValidationError

from csrl_duck.config.costs import WAYS, CostTerms
from csrl_duck.config.model import Backtest, Settings
from csrl_duck.config.section import fold
from csrl_duck.errors import InputError, suggest
from csrl_duck.pipeline.model_table import ModelTable

ORDER_KEYS = {
    **{name: f"{name}.source" for name in ("stock", "open_orders", "suppliers", "receipts", "network", "kits")},
    **{name: f"stock.{name}" for name in ("on_hand", "lead_time", "review", "pack_size", "shelf_life", "budget")},
}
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
    "price_col": "sales.price",
    "time_col": "sales.time",
    "parts": "forecast.parts",
    "list_price": "costs.price",
    **{name: f"costs.{name}" for name in ("unit_cost", "salvage")},
    "holding_cost": "costs.holding",
    **ORDER_KEYS,
}
_COMMON = (
    *("item_col", "date_col", "demand_col", "horizon", "over_cost", "under_cost", "service_level"),
    *("known_cols", "price_col", "stock", "scenarios", "model_table", "as_of"),
)
_TERMS = CostTerms.model_fields.keys()
_REQUIRED = ("sales", "item_col", "date_col", "demand_col", "horizon")
_NAMES = {key: name for name, key in CONFIG_KEYS.items()}


def refuse_unknown(names: Iterable[str], known: Iterable[str]) -> None:
    known = list(known)
    if unknown := [name for name in names if name not in known]:
        raise InputError(*(f"There is no argument {name!r}. {_nearest(name, known)}" for name in unknown))


def _nearest(name: str, known: list[str]) -> str:
    common = [each for each in _COMMON if each in known]
    if "horizon" not in known or get_close_matches(name.casefold(), known):
        return suggest(name, known)
    return f"The common ones are {', '.join(common)}. The manual's functions.md has all."


def config_values(settings: Any, arguments: Mapping[str, Any], model: ModelTable | None = None) -> dict[str, Any]:
    """The sections of csrl.toml in `settings`, with each argument laid over its key, and a model's recipe under all."""
    if not isinstance(settings, Mapping):
        raise InputError("settings takes sections of csrl.toml, such as {'features': {'funnel': ['views', 'carts']}}.")
    values = {name: dict(section) if isinstance(section, Mapping) else section for name, section in settings.items()}
    given = {name: value for name, value in arguments.items() if value is not None}
    if "scenarios" in given:
        values["scenarios"] = given.pop("scenarios")
    for name, key in CONFIG_KEYS.items():
        section = key.partition(".")[0]
        if (name in given or name in _REQUIRED) and not isinstance(values.setdefault(section, {}), dict):
            raise InputError(f"{section} must be a section, with keys such as {key}.")
    _drop_replaced(values, given)
    for name, value in given.items():
        section, key = CONFIG_KEYS[name].split(".")
        values[section][key] = value
    if model:
        _follow_recipe(values, model)
    if "costs" in given and not values["costs"].keys() & _TERMS:
        values["costs"] |= {"over": "over_cost", "under": "under_cost"}
    if "stock" in given:
        values["stock"].setdefault("on_hand", "on_hand")
    if "price_col" in given and not values.get("plans"):
        _add_known(values["sales"], [given["price_col"]])
    return values


def _follow_recipe(values: dict[str, Any], model: ModelTable) -> None:
    recipe = {name: dict(section) for name, section in model.values.items()}
    if not values.get("plans"):
        _add_known(recipe["sales"], model.planned)
    for name, kept in recipe.items():
        if not isinstance(own := values.get(name, {}), dict):
            continue
        if own.get("query"):
            kept.pop("source", None)
        values[name] = _costs_over(kept, own) if name == "costs" else kept | own


def _costs_over(kept: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """Some of the model's terms can be changed, or its table. Any other way of stating costs replaces them all."""
    terms = own.keys() & _TERMS
    merged = kept | own
    has_columns = any(isinstance(merged[term], str) for term in merged.keys() & _TERMS)
    if merged.keys() & _TERMS not in map(set, WAYS) or (not terms and "source" in own and not has_columns):
        return own
    return merged if has_columns else {key: merged[key] for key in merged.keys() - {"source", "by", "default"}}


def _add_known(sales: dict[str, Any], names: list[Any]) -> None:
    known = sales.get("known", [])
    known = list(known) if isinstance(known, list | tuple) else [known]
    sales["known"] = known + [name for name in names if fold(str(name)) not in map(fold, map(str, known))]


def _drop_replaced(values: dict[str, Any], given: Mapping[str, Any]) -> None:
    """A table replaces a section's query, and one way of stating costs replaces another."""
    for section in (name for name in given if CONFIG_KEYS[name].endswith(".source")):
        for key in ("query", "postgres"):
            values[section].pop(key, None)
    terms = {CONFIG_KEYS[name].removeprefix("costs.") for name in given} & _TERMS
    if terms:
        alike = {term for way in WAYS if terms <= set(way) for term in way}
        for term in _TERMS - alike:
            values["costs"].pop(term, None)


def complete(values: dict[str, Any]) -> None:
    """For a call with no config: names the arguments that it cannot do without, and fills in its own defaults."""
    # A forgotten key merges series, and the caller of a function may never see a warning.
    values["sales"].setdefault("sum_rows", bool(values["forecast"].get("parts")))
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
    message = message.replace("`price` and", "`list_price` and").replace("`holding` for", "`holding_cost` for")
    message = message.replace("--as-of", "as_of").removeprefix("config: ")
    return re.sub(r"(?<![\w'.])[a-z]+\.\w+", lambda found: _NAMES.get(found[0], found[0]), message)
