"""Workbooks of Excel and LibreOffice, with every cell read as text."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import fastexcel
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from csrl_duck.config.section import fold
from csrl_duck.config.source import Source
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError, suggest
from csrl_duck.sources import xlsx
from csrl_duck.sources.header import HEAD_ROWS, find_header
from csrl_duck.sources.table import RECALCULATE, STORED_NUMBER, UNSAVED_FORMULA, Grid


def sheet_names(path: Path, place: str) -> list[str]:
    """The sheets that a person sees and that hold something."""
    with _open(path, place) as book:
        return _shown(book)


def read_workbook(path: Path, place: str, source: Source, mentioned: frozenset[str]) -> Grid:
    with _open(path, place) as book:
        names = _shown(book) if source.sheet is None else [_named(book, source.sheet, place)]
        heads = {name: _head(book, name) for name in names}
        headers = {name: find_header(head, mentioned, source.header) for name, head in heads.items()}
        if not headers:
            raise InputError(f"{place} is empty.")
        most = max(header.matches for header in headers.values())
        name, *rivals = (name for name, header in headers.items() if header.matches == most)
        if rivals:
            choices = ", ".join(map(repr, [name, *rivals]))
            raise InputError(
                f'{place} has several sheets that may be meant: {choices}. Set one, as in sheet = "{name}".'
            )
        header, unsaved = headers[name], xlsx.unsaved_formulas(path, name)
    place = f"{place}, sheet {name!r}"
    if any(row + 1 == header.line for row, _ in unsaved):
        raise InputError(
            f"{place}, row {header.line}: a column's name is a formula with no saved result. {RECALCULATE}"
        )
    return Grid(place, header.names, header.line, heads[name], partial(_load, path, place, name, unsaved), "workbook")


@contextmanager
def _open(path: Path, place: str) -> Iterator[fastexcel.ExcelReader]:
    try:
        xlsx.check_size(path, place)
        yield fastexcel.read_excel(path)
    except (zipfile.BadZipFile, zlib.error, fastexcel.FastExcelError) as error:
        fault = f"cannot be read as a workbook: {str(error).splitlines()[0]}. Save it as xlsx, with no password."
        raise InputError(f"{place} {xlsx.failed_formula(path, str(error)) or fault}") from None


def _shown(book: fastexcel.ExcelReader) -> list[str]:
    sheets = (book.load_sheet(name, header_row=None, n_rows=1, dtypes="string") for name in book.sheet_names)
    return [sheet.name for sheet in sheets if sheet.visible == "visible" and sheet.width]


def _named(book: fastexcel.ExcelReader, sheet: str, place: str) -> str:
    for name in book.sheet_names:
        if fold(name) == fold(sheet):
            return name
    raise InputError(f"{place} has no sheet {sheet!r}. {suggest(sheet, book.sheet_names)}")


def _head(book: fastexcel.ExcelReader, name: str) -> list[tuple[str, ...]]:
    head = book.load_sheet(name, header_row=None, skip_rows=0, n_rows=HEAD_ROWS, dtypes="string").to_arrow()
    return list(zip(*(column.fill_null("").to_pylist() for column in head.columns), strict=True))


def _load(path: Path, place: str, name: str, unsaved: list[tuple[int, int]], work: Workspace) -> None:
    with _open(path, place) as book:
        sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
        texts, errors = sheet.to_arrow_with_errors()
        # Text never converts to a boolean, and numbers do: that tells the two apart.
        numbers = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="boolean").to_arrow()
    height, width = texts.num_rows, texts.num_columns
    cells, stored = pa.concat_arrays(texts.columns), pa.concat_arrays(numbers.columns).is_valid()
    marked = pc.and_kleene(stored, pc.match_substring(cells, "."))
    cells = pc.if_else(marked, pc.binary_join_element_wise(STORED_NUMBER, cells, ""), cells)
    by_row = cells.take(np.arange(height * width).reshape(width, height).T.ravel())
    # A formula that failed, or was never worked out, must not pass for an empty cell.
    faults = {e.offset_position: "#N/A" if "(NA)" in e.detail else "#ERROR" for e in (errors.errors if errors else ())}
    left = sheet.selected_columns[0].absolute_index
    faults |= {(row, column - left): UNSAVED_FORMULA for row, column in unsaved if 0 <= column - left < width}
    if faults:
        height = max(height, max(row for row, _ in faults) + 1)
        written = by_row.to_pylist() + [None] * (height * width - len(by_row))
        for (row, column), fault in faults.items():
            written[row * width + column] = fault
        by_row = pa.array(written, pa.string())
    rows = pa.ListArray.from_arrays(np.arange(height + 1, dtype=np.int32) * width, by_row)
    work.load("source_grid", pa.table({"line": np.arange(height) + 1, "cells": rows, "width": np.full(height, width)}))
