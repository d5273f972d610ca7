"""What was sold in each part of the day."""

from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError
from csrl_duck.panel import Panel
from csrl_duck.pipeline.findings import record
from csrl_duck.pipeline.stage.side_tables import digest

# A few sales just before opening are usual.
_MOST_EARLY = 0.05


def stage_parts(work: Workspace, panel: Panel) -> None:
    """Leaves `part_sales`."""
    if not panel.frequency.daily:
        raise InputError(f"forecast.parts splits days, and the sales have a row for each {panel.frequency}.")
    work.create("stage/parts/part_sales")
    sales = panel.config.sales
    if work.is_empty("part_sales"):
        cure = (
            "Write times such as 14:30, with no zone."
            if sales.time
            else "If another column has them, name it in sales.time."
        )
        raise InputError(f"forecast.parts: {sales.time or sales.date!r} has no times of day. {cure}")
    is_early = f"60 * hour(clock) + minute(clock) < {panel.config.forecast.part_starts[0]}"
    [(rows, untimed, too_early)] = work.db.execute(
        f"select count(*), count_if(clock is null), count_if({is_early}) from raw_sales where demand > 0"
    ).fetchall()
    if untimed:
        action = "They count in their days, which are split as the other sales are."
        record(work, "warning", "Sales with no time of day", untimed, sales.time or sales.date, action)
    if too_early > _MOST_EARLY * rows:
        action = 'They count in that part. To keep them apart, begin forecast.parts with "00:00".'
        record(work, "warning", "Sales before the first part of the day", too_early, sales.time or sales.date, action)
    digest(work, "part_sales", ["t", "part", "units"])
