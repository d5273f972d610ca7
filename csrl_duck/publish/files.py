"""Puts files and folders in place by rename, so that a reader never finds one half written."""

import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import Enum, auto
from pathlib import Path
from secrets import token_hex

from csrl_duck.errors import CsrlError
from csrl_duck.publish.edition import Edition
from csrl_duck.publish.ownership import refuse_unless_taking_over
from csrl_duck.store.catalog import Table, declared
from csrl_duck.store.runs import Run
from csrl_duck.store.swapping import flush, swapped_in

_POINTER = "latest.txt"
_RUN_FOLDER = re.compile(r"\d{8}T\d{6}Z_run\d+")


class Maker(Enum):
    """Who last wrote a file."""

    THIS_PROJECT = auto()
    ANOTHER_PROJECT = auto()
    USER = auto()


@contextmanager
def replacing(edition: Edition, path: Path, maker_of: Callable[[Path], Maker]) -> Iterator[Path]:
    """Gives a path to write, which then takes the place of `path`."""
    path = path.resolve()
    maker = maker_of(path) if path.exists() else None
    if maker is Maker.USER:
        raise CsrlError(f"{path} was not made by csrl, or has been changed since. Move it, or publish to another path.")
    if maker is Maker.ANOTHER_PROJECT:
        refuse_unless_taking_over(str(path.parent if path.name == _POINTER else path))
    with swapped_in(path, edition.work.progress) as partial:
        yield partial


def write_run_folder(
    edition: Edition, root: Path, files: dict[str, Table], write: Callable[[Table, Path], None]
) -> None:
    """Adds a folder for this run, then names it in latest.txt. No file that a reader may have open is rewritten."""
    folder = root / _folder_name(edition.run)
    # What another account's job left when it was killed may be beyond removing, so the name is new each time.
    partial = root / f".csrl{token_hex(4)}.partial"
    with replacing(edition, root / _POINTER, lambda file: _pointers_maker(edition, file)) as pointer:
        for leftover in root.glob(".csrl*.partial"):
            shutil.rmtree(leftover, ignore_errors=True)
        partial.mkdir()
        try:
            for name, table in files.items():
                if not (folder / name).exists():
                    write(table, partial / name)
                    flush(partial / name)
            if folder.exists():  # This run is being published again.
                for file in partial.iterdir():
                    file.rename(folder / file.name)
            else:
                partial.rename(folder)
        finally:
            shutil.rmtree(partial, ignore_errors=True)
        pointer.write_text(f"{folder.name}\n")
    if keep := edition.config.publish.keep_exports:
        others = sorted(each for each in root.iterdir() if _RUN_FOLDER.fullmatch(each.name) and each != folder)
        for old in others[: 1 - keep]:
            try:
                _remove_exports(old)
            except PermissionError:
                edition.work.progress.warn(f"This account may not remove the old export {old}. Ask its owner to.")


def _folder_name(run: Run) -> str:
    return f"{run.finished_at:%Y%m%dT%H%M%SZ}_run{run.run_id:06}"


def _pointers_maker(edition: Edition, path: Path) -> Maker:
    named = path.read_text(errors="replace").strip()
    if not _RUN_FOLDER.fullmatch(named):
        return Maker.USER
    return Maker.THIS_PROJECT if named in map(_folder_name, edition.runs) else Maker.ANOTHER_PROJECT


def _remove_exports(folder: Path) -> None:
    """A file that the user put there stays, and so does its folder."""
    for file in folder.iterdir():
        if file.stem in declared() and file.suffix in (".csv", ".parquet"):
            file.unlink()
    if not any(folder.iterdir()):
        folder.rmdir()
