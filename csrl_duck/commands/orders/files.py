"""An order as a file for its supplier; or, for goods that are made each day, as a list by day."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from io import BytesIO
from itertools import groupby
from pathlib import Path
from typing import Any, Literal

import duckdb
import pyarrow as pa
from xlsxwriter import Workbook

from csrl_duck.engine.workspace import Workspace
from csrl_duck.publish.csv import write_csv
from csrl_duck.store.naming import result_name
from csrl_duck.store.runs import Run
from csrl_duck.store.swapping import flush
from csrl_duck.timeline import WEEKDAYS

Kind = Literal["csv", "xlsx"]
Row = Sequence[Any]

_FIGURES = ("order_date", "arrival_date", "packs", "pack_size", "order_quantity", "unit_cost", "value")
_NUMBERS = ("order_id", "replaces")
_NAME_BYTES = 100
_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)


@dataclass(frozen=True)
class Order:
    order_id: int
    replaces: int | None
    supplier: str | None
    value: float | None
    rows: list[Row]
    """The header, and then a row for each item."""


def orders_in(work: Workspace, run: Run, table: str) -> list[Order]:
    """From a work table with lines of the log."""
    lines = work.arrow("store/orders/printed_lines", lines=table).to_pylist()
    orders = []
    for order_id, group in groupby(lines, key=lambda line: line["order_id"]):
        own = list(group)
        values = [line["value"] for line in own]
        rows = _by_day(run, own) if run.made_daily else _by_line(run, own)
        orders.append(
            Order(order_id, own[0]["replaces"], own[0]["supplier"], None if None in values else sum(values), rows)
        )
    return orders


def day_heading(day: date) -> str:
    """With its weekday, a spreadsheet leaves it as it is."""
    return f"{WEEKDAYS[day.weekday()][:3].title()} {day}"


def file_names(run: Run, orders: Sequence[Order]) -> list[str]:
    """Letters, digits and dashes, which are safe on every system. Names that would then be alike get a suffix."""
    names = [order.supplier or ("to_make" if run.made_daily else "order") for order in orders]
    plain = [re.sub(r"[^\w-]+", "_", unicodedata.normalize("NFC", name)).strip("_-") for name in names]
    plain = [name.encode()[:_NAME_BYTES].decode(errors="ignore") for name in plain]
    uses = Counter(name.casefold() for name in plain)
    return [
        name
        if name and uses[name.casefold()] == 1 and not _DEVICES.fullmatch(name)
        else f"{name or 'supplier'}_{hashlib.sha256((order.supplier or '').encode()).hexdigest()[:8]}"
        for name, order in zip(plain, orders, strict=True)
    ]


def write_order(order: Order, path: Path, kind: Kind) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    _WRITERS[kind](path, order.rows)
    flush(path)


def _by_line(run: Run, lines: list[dict[str, Any]]) -> list[Row]:
    supplier, *rest = (result_name(name, run.keys) for name in ("supplier", "description", *_FIGURES, *_NUMBERS))
    cells = ("description", *_FIGURES, *_NUMBERS)
    rows = [(line["supplier"], *line["keys"], *(line[name] for name in cells)) for line in lines]
    return [(supplier, *run.key_names, *rest), *rows]


def _by_day(run: Run, lines: list[dict[str, Any]]) -> list[Row]:
    days = sorted({line["arrival_date"] for line in lines})
    before = ["description"] * any(line["description"] for line in lines)
    named = [result_name(name, run.keys) for name in (*before, *_NUMBERS)]
    rows: list[Row] = [(*run.key_names, *named[: len(before)], *map(day_heading, days), *named[len(before) :])]
    for keys, group in groupby(lines, key=lambda line: line["keys"]):
        own = {line["arrival_date"]: line for line in group}
        first = next(iter(own.values()))
        units = [own[day]["order_quantity"] if day in own else 0 for day in days]
        rows.append((*keys, *(first[name] for name in before), *units, *(first[name] for name in _NUMBERS)))
    return rows


def _write_csv(path: Path, rows: list[Row]) -> None:
    def text(value: Any) -> str | None:
        return None if value is None else f"{value:.15g}" if isinstance(value, float) else str(value)

    columns = [pa.array(map(text, column), pa.string()) for column in zip(*rows[1:], strict=True)]
    with duckdb.connect() as db:
        write_csv(db.from_arrow(pa.table(columns, names=list(rows[0]))), path)


def _write_xlsx(path: Path, rows: list[Row]) -> None:
    # A workbook that fails to write its own file complains again when it is collected.
    with Workbook(content := BytesIO(), {"default_date_format": "yyyy-mm-dd", "in_memory": True}) as book:
        sheet, bold = book.add_worksheet("order"), book.add_format({"bold": True})
        for line, row in enumerate(rows):
            for column, value in enumerate(row):
                write = sheet.write_string if isinstance(value, str) else sheet.write
                write(line, column, value, None if line else bold)
        sheet.freeze_panes(1, 0)
        sheet.repeat_rows(0)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        sheet.hide_gridlines(0)
        sheet.autofit()
    path.write_bytes(content.getvalue())


_WRITERS: dict[Kind, Callable[[Path, list[Row]], None]] = {"csv": _write_csv, "xlsx": _write_xlsx}
