"""Reads a planner's quantities: a list from the report, or one of csrl's order files."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path

from csrl_duck.config import Config
from csrl_duck.config.section import bare
from csrl_duck.config.source import Source
from csrl_duck.config.stock import MAX_AMOUNT
from csrl_duck.engine.steps import run as run_steps
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError
from csrl_duck.field import Field
from csrl_duck.pipeline.stage.terms import faults
from csrl_duck.sources import Column, Reader
from csrl_duck.store.naming import result_name
from csrl_duck.store.runs import Run

_FAULTS = {
    "unknown": "the run has no item {}. Correct or remove those rows.",
    "ambiguous": "{} could be several items. Write the key exactly.",
    "twice": "there are several rows for {}. Keep one for each item.",
    "impossible": "a quantity must be 0 or more, and at most a trillion. Correct {}.",
    "empty": "the quantity is empty for {}. Write 0 to order none.",
    "unclear": "the packs and the quantity have both been changed, and disagree, for {}. Change only one.",
    "day": "the run has no quantities for {}. Remove that column, or lengthen forecast.horizon.",
    "no_order": "there is no order {} in the log. Is the file from another project?",
    "past": "order {} has arrived, or was due, so it can no longer change.",
}


def read_edits(work: Workspace, config: Config, run: Run, file: Path) -> None:
    """Leaves `raw_edits`, with the columns `order_id`, `run` and `packs`, and the item and its quantities."""
    if not file.is_file():
        raise InputError(f"--from: {file} does not exist.")
    source = Source(source=str(file.resolve()))
    with Reader(work, config) as reader:
        headers = reader.columns(source)
        named = {bare(name): name for name in reversed(headers)}

        def header(*names: str) -> str | None:
            return next((named[key] for name in names if (key := bare(result_name(name, run.keys))) in named), None)

        columns = [
            *_item_columns(run, named, file),
            *_quantity_columns(headers if run.made_daily else (), header("order_quantity", "order"), file),
        ]
        others = {name: header(name) for name in ("order_id", "run", "packs")}
        columns += [Column(found, name, "number") for name, found in others.items() if found]
        reader.read(source, columns, "raw_edits", "--from")
    if work.is_empty("raw_edits"):
        raise InputError(f"--from: {file} has no rows. To withdraw a whole order, use --cancel.")
    absent = "".join(f", null::double as {name}" for name, found in others.items() if not found)
    work.store("raw_edits", f"select *{absent} from raw_edits")


def match_edits(work: Workspace, run: Run, earlier: Sequence[Run], force: bool) -> bool:
    """Leaves `edited_lines` and the `standing_lines` that they amend. Returns whether the file names its orders."""
    [(names_orders, runs)] = work.db.execute("select count(order_id) > 0, list(distinct run) from raw_edits").fetchall()
    origins = {each.run_id: each.origin for each in earlier}
    if not force and (stale := [number for number in runs or () if number and origins.get(number) != run.origin]):
        raise InputError(
            f"--from: the list is from the report of run {stale[0]:g}, and run {run.run_id} has newer sales. "
            "Edit a new report, or pass --force to issue these quantities as that run's order."
        )
    work.create(f"store/orders/{'named' if names_orders else 'standing'}_lines", "standing_lines", with_listed=False)
    columns = work.table("raw_edits").columns
    keys = [key for key in _keys(run) if key.column in columns]
    quantities = {name: _day_in(name) for name in columns if name.startswith("quantity")}
    steps = ("store/orders/edits", "store/orders/edited_lines")
    run_steps(work, *steps, keys=keys, quantities=quantities, names_orders=names_orders)
    if problems := faults(work, "edit_faults", "--from", _FAULTS, most=MAX_AMOUNT):
        raise InputError(*problems, "Nothing was issued.")
    return bool(names_orders)


def _keys(run: Run) -> list[Field]:
    return [Field(name, f"key_{place}", "VARCHAR") for place, name in enumerate(run.key_names)]


def _item_columns(run: Run, named: dict[str, str], file: Path) -> list[Column]:
    """The report gives all keys as one label."""
    if all(bare(name) in named for name in run.key_names) and not named.keys() >= {"item", "order", "run"}:
        return [Column(named[bare(key.name)], key.column, "text", optional=True) for key in _keys(run)]
    if label := named.get(bare("item_key")) or named.get("item"):
        return [Column(label, "label", "text", optional=True)]
    raise InputError(f"--from: {file} has no column {' and '.join(map(repr, run.key_names))}, nor one named 'Item'.")


def _quantity_columns(headers: Sequence[str], quantity: str | None, file: Path) -> list[Column]:
    if quantity:
        return [Column(quantity, "quantity", "number")]
    if days := {day: name for name in headers if (day := _day_in(name))}:
        return [Column(name, f"quantity_{day:%Y_%m_%d}", "number") for day, name in days.items()]
    raise InputError(f"--from: {file} has no column 'order_quantity' or 'Order', and none for a day.")


def _day_in(name: str) -> date | None:
    if found := re.search(r"(\d{4})\D(\d\d)\D(\d\d)", name):
        with suppress(ValueError):
            return date(*map(int, found.groups()))
    return None
