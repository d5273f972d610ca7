"""Tells of the parts that failed: in each item's note, and in a finding for each part."""

from collections.abc import Iterable, Sequence

import pyarrow as pa

from csrl_duck.engine.workspace import Workspace
from csrl_duck.models.faults import Fault
from csrl_duck.pipeline.findings import record

_ITEM_FAULTS = pa.schema({"item": pa.int32(), "part": pa.string(), "reason": pa.string()})
_ACTION = "Forecast without that part; see the notes in csrl.items. Please report this."


def load_faults(work: Workspace, faults: Sequence[Fault]) -> None:
    """Leaves `item_faults`: a row for each item and part that its forecast lacks."""
    everyone = work.table("items").select("item").fetchnumpy()["item"].tolist()
    reasons = _first_reasons(fault for fault in faults if fault.items == ())
    rows = {
        (item, part): {"item": item, "part": part, "reason": reasons.get(part, reason)}
        for part, reason, items in reversed(faults)
        for item in (everyone if items is None else items)
    }
    work.load("item_faults", pa.Table.from_pylist(list(rows.values()), _ITEM_FAULTS))


def note_faults(work: Workspace) -> None:
    """Covers every origin."""
    for part, reason in _first_reasons(work.faults).items():
        items = {item for fault in work.faults if fault.part == part for item in fault.items or ()}
        record(work, "warning", f"A fault in {part}", len(items) or 1, reason, _ACTION)


def _first_reasons(faults: Iterable[Fault]) -> dict[str, str]:
    """A part's later faults follow from its first, as when a member that could not be trained is asked."""
    return {fault.part: fault.reason for fault in reversed(list(faults))}
