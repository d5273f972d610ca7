"""What the workbook library does not tell about an xlsx file, read from the XML inside it."""

import re
import zipfile
from pathlib import Path
from xml.etree import ElementTree

from xlsxwriter.utility import xl_cell_to_rowcol

from csrl_duck.errors import InputError
from csrl_duck.sources import limits

_EXTENT = re.compile(rb'dimension ref="([A-Z]+\d+):([A-Z]+\d+)"')
_FORMULA_TAG = re.compile(rb"<(?:\w+:)?f[ >/]")
# A cell's attributes, its formula, and the result if there is one.
_FORMULA = re.compile(
    rb"<(?:\w+:)?c ([^>]*)>\s*<(?:\w+:)?f(?:[^>]*/>|[^<]*</[\w:]+>)\s*(?:<(?:\w+:)?(?:v|is)>([^<]*))?"
)
_ADDRESS = re.compile(rb'\br="([A-Z]+\d+)"')


def check_size(path: Path, place: str) -> None:
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > limits.MAX_UNPACKED_BYTES:
            raise InputError(f"{place} {limits.TOO_LARGE}")
        for member in (name for name in archive.namelist() if name.startswith("xl/worksheets/")):
            # A sheet is loaded as a full rectangle, so one stray cell far away would use all memory.
            with archive.open(member) as sheet:
                extent = _EXTENT.search(sheet.read(4096))
            if not extent:
                continue
            (top, left), (bottom, right) = (xl_cell_to_rowcol(corner.decode()) for corner in extent.groups())
            if (bottom - top + 1) * (right - left + 1) > limits.MAX_SHEET_CELLS:
                raise InputError(
                    f"{place} has a sheet that reaches cell {extent[2].decode()}, and the limit is "
                    f"{limits.MAX_SHEET_CELLS:,} cells. Delete the rows and columns beyond the data, or save it as CSV."
                )


def unsaved_formulas(path: Path, sheet: str) -> list[tuple[int, int]]:
    """The row and column, from 0, of each formula that no spreadsheet has worked out."""
    if path.suffix.lower() not in (".xlsx", ".xlsm") or not zipfile.is_zipfile(path):
        return []
    with zipfile.ZipFile(path) as archive:
        book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
        xml = archive.read(_sheet_member(archive, book, sheet))
    formulas = _FORMULA.findall(xml) if _FORMULA_TAG.search(xml) else []
    # Some programs write 0 for every result, and ask whatever opens the file to calculate.
    uncalculated = any(node.get("fullCalcOnLoad") in ("1", "true") for node in book.iterfind("{*}calcPr"))
    if not (uncalculated and all(result in (b"", b"0") for _, result in formulas)):
        # Empty text is a result.
        formulas = [
            (cell, result) for cell, result in formulas if not result and not re.search(b't="(inlineS|s)tr', cell)
        ]
    return [xl_cell_to_rowcol(found[1].decode()) for cell, _ in formulas if (found := _ADDRESS.search(cell))]


def failed_formula(path: Path, said: str) -> str | None:
    """The library gives up on a newer kind of error, such as #SPILL!, and does not say where that is."""
    if kind := re.search(r"#[A-Z_]+!", said):
        with zipfile.ZipFile(path) as archive:
            for member in archive.namelist():
                before, found, _ = archive.read(member).partition(f"v>{kind[0]}<".encode())
                if found:
                    return f"has {kind[0]} in cell {_ADDRESS.findall(before)[-1].decode()}. Correct that formula."
    return None


def _sheet_member(archive: zipfile.ZipFile, book: ElementTree.Element, sheet: str) -> str:
    node = next(node for node in book.iterfind("{*}sheets/{*}sheet") if node.get("name") == sheet)
    link = next(value for key, value in node.items() if key.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(node.attrib["Target"] for node in links if node.get("Id") == link)
    return "xl/" + target.removeprefix("/").removeprefix("xl/")
