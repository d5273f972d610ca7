"""From the bytes of a text file to its text."""

import re

import chardet

from csrl_duck.errors import InputError
from csrl_duck.sources.findings import Undecided

_SAMPLE_BYTES = 1_000_000
# Those of DOS and old Macs. At full weight, a pound sign or a curly quote would pass for one of their letters.
_OLD, _RARITY = ("cp850", "cp437", "cp852", "cp866", "mac-roman"), 0.4


def decode(data: bytes, place: str, encoding: str | None) -> tuple[str, str | None]:
    """The text, and what was assumed about it, if it is not Unicode and no `encoding` is given."""
    encoding, assumed = (encoding, None) if encoding else _detect(data, place)
    cure = 'Save it as UTF-8 CSV, xlsx or Parquet, with the matching file ending, or set its encoding = "...".'
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{place} is not text in {encoding}, from line {line} on. {cure}") from None
    if "\0" in text[:4] or text.startswith("PK\3\4"):
        raise InputError(f"{place} is not text in {encoding}. {cure}")
    return text.removeprefix("\ufeff"), assumed


def _detect(data: bytes, place: str) -> tuple[str, str | None]:
    cells = _telling_cells(data)
    found = chardet.detect_all(b" ".join(cells), True, encoding_era=chardet.EncodingEra.MODERN_WEB)
    words = b" ".join(cell for cell in cells if re.search(rb"[A-Za-z\x80-\xff]{2}", cell))
    if words and not str(found[0]["encoding"]).lower().startswith("utf"):
        for old in chardet.detect_all(words, True, include_encodings=_OLD, no_match_encoding=_OLD[0]):
            old["confidence"] *= _RARITY
            found.append(old)
    best, *others = sorted(found, key=lambda each: -each["confidence"])
    encoding = best["encoding"] or "utf-8"
    if encoding.lower().startswith("utf"):
        return encoding, None
    # A wrong guess would garble keys, so the user decides between close ones that spell a word differently.
    for name in (other["encoding"] or "" for other in others if other["confidence"] > best["confidence"] / 2):
        for cell in cells:
            ours, theirs = (cell.decode(either, "replace")[:60] for either in (encoding, name))
            if ours != theirs and any(sign.isalpha() or sign > "\u2e80" for sign in ours if not sign.isascii()):
                fault = f"{place} is not UTF-8, and its text fits several encodings."
                raise Undecided.between(fault, "encoding", {encoding.lower(): repr(ours), name.lower(): repr(theirs)})
    return encoding, f"{encoding}, as in {cells[0].decode(encoding, 'replace')[:60]!r}"


def _telling_cells(data: bytes) -> list[bytes]:
    """The first cells that are not ASCII. The digits around them would drown what little they show."""
    first = None if data.isascii() else re.search(rb"[\x80-\xff]", data)
    start = data.rfind(b"\n", 0, first.start()) + 1 if first else len(data)
    cells = re.split(rb'[,;"\t\r\n]', (data[start : start + _SAMPLE_BYTES] + b"\n")[:_SAMPLE_BYTES])[:-1]
    return [cell for cell in dict.fromkeys(cells) if not cell.isascii()]
