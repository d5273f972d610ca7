"""Reads the past deliveries, and learns from them how late each item's may be."""

from collections.abc import Sequence
from datetime import date

from csrl_duck.config.section import bare
from csrl_duck.config.stock import Receipts
from csrl_duck.decisions.lead_times import learn_delays
from csrl_duck.engine.steps import Step, run
from csrl_duck.engine.udfs import Function
from csrl_duck.engine.workspace import Workspace
from csrl_duck.field import Field
from csrl_duck.pipeline.findings import Kinds, note_kinds
from csrl_duck.pipeline.stage.columns import headers_of, take_columns
from csrl_duck.pipeline.stage.inputs import Inputs
from csrl_duck.pipeline.stage.side_tables import read_side_table
from csrl_duck.sources import Column, Reader

# A delivery that misses its promise by more days than this has a wrong date.
MOST_DAYS_OFF = 366

_LEARN = Function(
    "learn_delays",
    learn_delays,
    """profiles struct(
        profile integer, delays integer[], mean double, on_time double, low double, median double, high double
    )[]""",
)
_FINDINGS: Kinds = {
    "backwards": ("warning", "Receipts that are dated before their order", "Not used. Correct their dates."),
    "far_off": ("warning", "Receipts that missed their date by over a year", "Not used. Correct their dates."),
    "forgotten": ("warning", "Receipts that are too long overdue to be still coming", "Not used. Date or remove them."),
    "unmatched": ("warning", "Receipts from a supplier that no item has", "Not used. Check the names."),
}


def read_receipts(reader: Reader, inputs: Inputs, receipts: Receipts | None) -> None:
    """Leaves `receipts`, which is empty if the config has none."""
    work, side = reader.work, None
    fields: Sequence[Field] = ()
    if receipts:
        receipts = take_columns(reader, receipts, "receipts")
        columns = [
            Column(receipts.ordered, "ordered", "date"),
            Column(receipts.received, "received", "date", optional=True),
        ]
        columns += [Column(receipts.due, "due", "date", optional=True)] if receipts.due else []
        columns += [Column(receipts.supplier, "supplier", "text", optional=True)] if receipts.supplier else []
        columns += [Column(receipts.quantity, "quantity", "number")] if receipts.quantity else []
        headers = set(map(bare, headers_of(reader, receipts, "receipts")))
        if receipts.item or any(bare(name) in headers for name in reader.config.sales.item):
            side = read_side_table(work, reader, receipts, inputs.keys, columns, "raw_receipts", "receipts")
        fields = side.fields if side else reader.read(receipts, columns, "raw_receipts", "receipts")
    work.create("stage/lead_times/receipts", side=side, fields={field.column: field for field in fields})


def may_be_late(work: Workspace) -> bool:
    return bool(
        work.db.execute(
            "select 1 from receipts union all select 1 from stock where lead_time_spread > 0 limit 1"
        ).fetchall()
    )


def learn_lead_times(work: Workspace, today: date, with_open_orders: bool = True) -> None:
    """Leaves `item_delays`, from what was known at the end of a day. If any may be late, also `delay_profiles`."""
    work.create("stage/lead_times/dated_shippers")
    if not may_be_late(work):
        work.store("item_delays", "select 0 as item, [0] as delays limit 0")
        return
    steps = ("deliveries", "item_profiles")
    run(
        work,
        *(f"stage/lead_times/{step}" for step in steps),
        today=today,
        with_open_orders=with_open_orders,
        most_days_off=MOST_DAYS_OFF,
    )
    run(work, Step("stage/lead_times/delay_profiles", _LEARN), "stage/lead_times/item_delays")


def note_receipts(work: Workspace) -> None:
    note_kinds(work, "receipt_doubts", _FINDINGS)
