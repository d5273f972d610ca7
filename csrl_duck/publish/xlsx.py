"""Publishes one workbook, with a sheet for each table."""

import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from csrl_duck.engine.templates import render
from csrl_duck.errors import CsrlError
from csrl_duck.publish.edition import Edition
from csrl_duck.publish.files import Maker, replacing
from csrl_duck.store.catalog import Table

ROWS_PER_SHEET = 1_048_575
_MARK = "Published by csrl, and replaced after each run."
_STAMP = "Its run started at "
_KEPT_TYPES = re.compile(r"DOUBLE|BOOLEAN|DATE|U?(TINYINT|SMALLINT|INTEGER|BIGINT)")
# Excel keeps 15 digits, which would corrupt a longer key.
_LARGEST_EXACT = 10**15


def write(edition: Edition, target: str) -> None:
    options = {
        "constant_memory": True,
        "tmpdir": edition.work.folder.name,
        "default_date_format": "yyyy-mm-dd",
        "nan_inf_to_errors": True,
    }
    with replacing(edition, edition.config.path(target), lambda file: _maker(edition, file)) as partial:
        book = Workbook(partial, options)
        book.set_properties({"comments": f"{_MARK} {_STAMP}{edition.run.started_at.isoformat()} UTC."})
        for table in edition.tables(spreadsheet=True):
            _add_sheets(book, edition, table)
        try:
            book.close()
        except FileCreateError as error:
            raise CsrlError(str(error)) from None


def _add_sheets(book: Workbook, edition: Edition, table: Table) -> None:
    types = {name: type_ if _KEPT_TYPES.fullmatch(type_) else "VARCHAR" for name, type_, _ in edition.columns(table)}
    sheet = _add_sheet(book, table.name, list(types))
    for number, row in enumerate(_rows(edition, table, types)):
        full_sheets, line = divmod(number, ROWS_PER_SHEET)
        if full_sheets and not line:
            sheet = _add_sheet(book, f"{table.name} {full_sheets + 1}", list(types))
        for column, value in enumerate(row):
            if isinstance(value, str) or (isinstance(value, int) and abs(value) >= _LARGEST_EXACT):
                sheet.write_string(line + 1, column, str(value))  # Unlike `write`, this never makes a formula or link.
            else:
                sheet.write(line + 1, column, value)


def _add_sheet(book: Workbook, name: str, header: list[str]) -> Any:
    sheet, bold = book.add_worksheet(name), book.add_format({"bold": True})
    sheet.freeze_panes(1, 0)
    for column, title in enumerate(header):
        sheet.set_column(column, column, max(12, len(title) + 2))
        sheet.write_string(0, column, title, bold)
    return sheet


def _rows(edition: Edition, table: Table, types: dict[str, str]) -> Iterator[tuple[Any, ...]]:
    result = edition.work.db.execute(render("publish/typed_rows", table=table.name, types=types, ordered=True))
    while batch := result.fetchmany(10_000):
        yield from batch


def _maker(edition: Edition, path: Path) -> Maker:
    """Saving a workbook changes its time of modification. Those of version 0.1.0 name no run."""
    try:
        with ZipFile(path) as archive:
            properties = archive.read("docProps/core.xml").decode(errors="replace")
    except (BadZipFile, KeyError):
        return Maker.USER
    times = re.findall(r"<dcterms:(?:created|modified)[^>]*>([^<]+)", properties)
    if _MARK not in properties or len(set(times)) != 1:
        return Maker.USER
    stamp = re.search(rf"{_STAMP}(\S+)", properties)
    is_ours = not stamp or edition.has_run(datetime.fromisoformat(stamp[1]))
    return Maker.THIS_PROJECT if is_ours else Maker.ANOTHER_PROJECT
