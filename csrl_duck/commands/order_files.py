"""Writes the stored purchase orders as one file for each supplier."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from io import BytesIO
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import duckdb
import pyarrow as pa
from xlsxwriter import Workbook

from csrl_duck.config import Config
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import CsrlError, InputError, one_line
from csrl_duck.publish.csv import write_csv
from csrl_duck.store.migrations import stored_columns
from csrl_duck.store.naming import public_keys, result_name
from csrl_duck.store.runs import Run, current, read_runs
from csrl_duck.store.swapping import flush
from csrl_duck.store.warehouse import attached

Row = Sequence[Any]

_FIGURES = ("order_date", "arrival_date", "packs", "pack_size", "order_quantity", "unit_cost", "value")
_NAME_BYTES = 100
_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)


class OrderFile(NamedTuple):
    path: Path
    lines: int
    value: float | None
    is_new: bool


def write_order_files(config: Config, folder: Path, kind: str) -> list[OrderFile]:
    """Each run has a subfolder, so that an old order is not sent again. A file that is there already is left alone."""
    run, header, rows = _purchase_orders(config)
    orders = {supplier: list(lines) for supplier, lines in groupby(rows, key=lambda row: row[0])}
    paths = [folder / f"{run.origin}_run{run.run_id}" / f"{name}.{kind}" for name in _file_names(list(orders))]
    files, new = [], {}
    try:
        for path, lines in zip(paths, orders.values(), strict=True):
            values = [line[-1] for line in lines]
            files.append(OrderFile(path, len(lines), None if None in values else sum(values), not path.exists()))
            if not path.exists():
                new[path] = [header, *lines]
        if new:
            _write_all_or_none(new, folder, _WRITERS[kind])
    except (OSError, duckdb.IOException) as error:
        reason = one_line(error)
        raise CsrlError(f"Cannot write in {folder}: {reason} Name another folder with --output.") from None
    return files


def _write_all_or_none(files: dict[Path, list[Row]], folder: Path, write: Callable[[Path, list[Row]], None]) -> None:
    """Some suppliers' files alone would look like the whole order."""
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".csrl", dir=folder) as scratch:
        written = Path(scratch) / "files"
        written.mkdir()
        for path, rows in files.items():
            write(written / path.name, rows)
            flush(written / path.name)
        [subfolder] = {path.parent for path in files}
        if subfolder.exists():
            for path in files:
                (written / path.name).rename(path)
        else:
            written.rename(subfolder)


def _purchase_orders(config: Config) -> tuple[Run, Row, Sequence[Row]]:
    with Workspace(1) as work, attached(work, config, read_only=True):
        stored = ("purchase_orders", "packs") in stored_columns(work, "warehouse")
        run = current(read_runs(work, "warehouse"), "run") if stored else None
        # Orders from before there were purchase orders have no order date.
        if not run or not work.db.execute("from warehouse.csrl.orders where order_date is not null limit 1").fetchall():
            raise InputError("There are no orders yet. Give the config a [stock], and run `csrl run`.")
        supplier, *rest = (result_name(name, run.keys) for name in ("supplier", "item_description", *_FIGURES))
        rows = work.rows("decide/order_lines", keys=public_keys(run.keys), supplier=supplier, rest=rest)
    return run, ("supplier", *run.key_names, "description", *_FIGURES), rows


def _file_names(suppliers: list[str | None]) -> list[str]:
    """Letters, digits and dashes, which are safe on every system. Names that would then be alike get a suffix."""
    plain = [re.sub(r"[^\w-]+", "_", unicodedata.normalize("NFC", name or "order")).strip("_-") for name in suppliers]
    plain = [name.encode()[:_NAME_BYTES].decode(errors="ignore") for name in plain]
    uses = Counter(name.casefold() for name in plain)
    return [
        name
        if name and uses[name.casefold()] == 1 and not _DEVICES.fullmatch(name)
        else f"{name or 'supplier'}_{hashlib.sha256((supplier or '').encode()).hexdigest()[:8]}"
        for name, supplier in zip(plain, suppliers, strict=True)
    ]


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
        sheet.autofit()
    path.write_bytes(content.getvalue())


_WRITERS: dict[str, Callable[[Path, list[Row]], None]] = {"csv": _write_csv, "xlsx": _write_xlsx}
