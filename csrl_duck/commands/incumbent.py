"""The user's current forecast or order rule, which the backtest scores beside its own."""

from datetime import date

from csrl_duck.config import Config
from csrl_duck.config.section import fold
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError
from csrl_duck.panel import Panel
from csrl_duck.pipeline.findings import record
from csrl_duck.pipeline.stage import Inputs
from csrl_duck.pipeline.stage.columns import headers_of, take_columns
from csrl_duck.pipeline.stage.side_tables import SideTable, digest, note_unmatched, read_side_table
from csrl_duck.sources import Column, Reader

_FAULTS = {
    "negative": "quantities are below 0 for {}. Correct them.",
    "conflict": "rows disagree about {}. Keep one row for each item and date; "
    "or name the column of periods in `date`, and that of the days on which forecasts were made in `made_on`.",
}


def read_incumbent(inputs: Inputs, config: Config) -> SideTable | None:
    """Leaves `incumbent_rows`, if the config has an [incumbent]."""
    if not (given := config.incumbent):
        return None
    work = inputs.tables
    with Reader(work, config, inputs.frames) as reader:
        given = take_columns(reader, given, "incumbent")
        headers = map(fold, headers_of(reader, given, "incumbent"))
        dated = bool(given.date) or given.layout == "wide" or fold(config.sales.date) in headers
        columns = [Column(given.date or config.sales.date, "date", "date")] if dated else []
        columns += [Column(given.quantity, "quantity", "number")]
        columns += [Column(given.made_on, "made_on", "date")] if given.made_on else []
        side = read_side_table(work, reader, given, inputs.keys, columns, "raw_incumbent", "incumbent")
    if absent := side.lacks(config.sales.item):
        raise InputError(
            f"incumbent: the table has no column {absent[0]!r}, and each quantity must be for one item. "
            f'If it has another name there, write item = {{ {absent[0]} = "its name" }}.'
        )
    work.create("commands/backtest/incumbent_rows", side=side, dated=dated, made=bool(given.made_on))
    if faults := work.rows("commands/backtest/incumbent_faults"):
        raise InputError(*(f"incumbent: {_FAULTS[kind].format(examples)}" for kind, examples in faults))
    return side


def match_incumbent(work: Workspace, panel: Panel, cutoffs: list[date]) -> None:
    """Leaves `incumbent_quantities`, and refuses a table that cannot be compared before anything is fitted."""
    work.create("commands/backtest/incumbent_dates")
    [(periods, least_gap)] = work.rows("commands/backtest/incumbent_spacing")
    unit = panel.frequency
    if panel.horizon > 1 and periods > 1 and least_gap > 1:
        raise InputError(
            f"incumbent: its dates are at least {least_gap} {unit}s apart, and the backtest scores each {unit}. "
            f"Give a quantity for each {unit}, or set forecast.frequency to the table's."
        )
    work.create("commands/backtest/incumbent_quantities", cutoffs=cutoffs)
    if work.is_empty("incumbent_quantities"):
        raise InputError(
            f"incumbent: no row is for an item and {unit} that the backtest scores, after {cutoffs[0]} and up to "
            f"{panel.timeline.last_day}. Check its keys, dates and any `made_on`, or raise backtest.origins."
        )


def price_incumbent(work: Workspace, side: SideTable) -> None:
    """Leaves `incumbent_costs`, and says in `checks` and the input's digest what was compared."""
    work.create("commands/backtest/incumbent_costs")
    digest(work, "incumbent_rows")
    note_unmatched(work, side, "warning")
    [(left_out, examples)] = work.rows("commands/backtest/incumbent_gaps")
    if left_out:
        finding, action = "Periods with no incumbent quantity", "Left out of the comparison with it, on both sides."
        record(work, "warning", finding, left_out, examples, action)
