"""Writes a config as commented TOML."""

from collections.abc import Mapping
from typing import Any

import tomlkit
from tomlkit.items import Table

from csrl_duck.commands.init.draft import SHOWN

_SECTIONS = ("sales", "items", "costs", "forecast")
_KEYS = ("query", *SHOWN, "aggregate")
_COMMENTS = {
    "database": "Results land here, in schema csrl. Paths are relative to this file.",
    "sales.layout": "A column for each date or item. An empty cell sold nothing. Names that no column has are labels.",
    "sales.ignore": "Every column but these, the date and a total is an item.",
    "sales.date_parts": "The date is put together from these columns, so `date` is only a label.",
    "sales.count_rows": "Each row is one unit sold, so `demand` is only a label.",
    "sales.item": "The columns that identify an item; none if there is only one.",
    "sales.demand": "Units sold.",
    "sales.time": "The time of day, for `forecast.parts`.",
    "sales.where": "The rows that are sales.",
    "forecast.parts": 'Each day is split into these. Give the times at which they start, or "hour".',
    "sales.sum_rows": "The rows are order lines, so those of one item and date are added up.",
    "sales.available": "False when sales were capped by stock.",
    "sales.known": "Known ahead, such as a planned price. Future values are rows with no demand.",
    "sales.price": "The known column that is the selling price.",
    "sales.past": "Known only afterwards. Move a column to `known` once it has future values.",
    "sales.aggregate": "How rows in one period combine: sum for amounts, mean for levels, or min or max.",
    "items.attributes": "These describe an item, and find similar ones.",
    "costs.over": "The cost of one unit too many. For costs per item, add a `source` and name its columns.",
    "costs.under": "The cost of one unit too few.",
    "costs.service_level": "The chance of not running out. If you know your costs, give `over` and `under` instead.",
    "forecast.frequency": "The length of a period. Finer rows are summed.",
    "forecast.horizon": "How many periods to forecast. Their length follows the dates, unless you set `frequency`.",
    "stock.made_daily": "`csrl orders` writes a list by day. For whole trays or batches, add pack_size.",
    "publish.xlsx": "Each run writes its orders and forecasts to this workbook, in place of the last.",
    "publish.snapshot": "Point BI tools at this file, not at `database`: reading it never blocks a run.",
}
_STOCK = """
# To turn the forecasts into orders, add your stock. Each term is a column or a number, and times are in periods
# unless they say otherwise. A term that is left out takes the column of its own name, such as pack_size.
# [stock]
# source = "stock.csv"
# on_hand = "on_hand"
# lead_time = 1
# review = 1
"""


def config_text(values: Mapping[str, Any]) -> str:
    document = tomlkit.document()
    document.add(tomlkit.comment("Written by `csrl init`, which guessed the columns: confirm them."))
    document.add(tomlkit.nl())
    _fill(document, "", {key: value for key, value in values.items() if not isinstance(value, dict)})
    for section in _in_order(values, _SECTIONS):
        if isinstance(values[section], dict):
            _fill(table := tomlkit.table(), f"{section}.", values[section])
            document.add(section, table)
    return document.as_string() + ("" if "stock" in values else _STOCK)


def _fill(table: Table | tomlkit.TOMLDocument, prefix: str, entries: Mapping[str, Any]) -> None:
    for key in _in_order(entries, _KEYS):
        if comment := _COMMENTS.get(prefix + key):
            table.add(tomlkit.comment(comment))
        value = entries[key]
        if isinstance(value, dict):
            # A table of its own would part from its comment.
            value = tomlkit.inline_table()
            value.update(entries[key])
        table.add(key, value)


def _in_order(keys: Mapping[str, Any], first: tuple[str, ...]) -> list[str]:
    return [key for key in first if key in keys] + sorted(key for key in keys if key not in first)
