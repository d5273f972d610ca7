"""The text of limits.md, from the constants that enforce the limits."""

import re
from collections.abc import Iterator
from importlib.resources import files

from csrl_duck.commands.simulate.scope import MAX_ITEM_PERIODS
from csrl_duck.config.forecast import MAX_HORIZON
from csrl_duck.config.inputs import MAX_COVARIATES
from csrl_duck.frequency import FREQUENCIES, Frequency
from csrl_duck.pipeline.stage import MAX_CELLS, MAX_FORECASTS, covariates, inputs, origin, suppliers
from csrl_duck.report import contents
from csrl_duck.server import caller
from csrl_duck.sources import limits
from docs.markdown import attribute_docstrings, code, table

_SPANS = ("short", "medium", "recent", "quiet", "outage", "min_history")


def limits_page() -> Iterator[str]:
    yield "# Limits and spans\n\n## Input\n\nLarger input is refused.\n"
    sizes = {
        "Items × dates, in the sales' own frequency": MAX_CELLS,
        "Items × horizon": MAX_FORECASTS,
        "Items × periods of a simulation": MAX_ITEM_PERIODS,
        "Horizon, in periods": MAX_HORIZON,
        "Horizon, in years": origin._MAX_YEARS_AHEAD,
        "Periods in `forecast.calendar`": inputs._MOST_PERIODS,
        "Known, past or attribute columns, each": MAX_COVARIATES,
        f"Covariates, once text has become a column for each of its {covariates.MAX_LEVELS} commonest values": (
            2 * MAX_COVARIATES
        ),
        "Days in a supplier's closure": suppliers.MAX_CLOSURE_DAYS,
        "Columns in a source": limits.MAX_COLUMNS,
        "GiB in one text file or workbook, unpacked; a glob may hold any number": limits.MAX_UNPACKED_BYTES // 2**30,
        "Cells in the rectangle that a sheet uses": limits.MAX_SHEET_CELLS,
        "Bytes in one line": limits.MAX_LINE_BYTES,
    }
    yield table(("What", "At most"), ((what, f"{most:,}") for what, most in sizes.items()))

    yield "## Calls in PostgreSQL\n"
    calls = (
        ("Calls at once", "Half of the server's cores, and at least 2"),
        ("Seconds that a further call waits", f"{caller.MOST_WAIT_SECONDS:,}"),
        ("Bytes in a call's tables, as JSON", f"{caller.MOST_BYTES:,}"),
    )
    yield table(("What", "At most"), calls)

    yield "## The report\n"
    script = (files("csrl_duck.report") / "assets/table.js").read_text(encoding="utf-8")
    shown = (
        ("Items listed", contents.MOST_LISTED, "Those with an order first"),
        (
            "Items with charts; fewer if histories or the horizon are long",
            contents.MOST_DETAILED,
            "Those with the most at stake or the highest expected cost",
        ),
        ("Items whose changed quantity is priced", contents.MOST_PRICED, "Those with an order first"),
        ("Planned orders, and issued ones", contents.MOST_ORDERS, "The nearest"),
        ("Groups × horizon, in one grouping", contents._PERIODS_PER_GROUPING, "The largest"),
        ("Anomalies, besides those of items with charts", contents._MOST_ANOMALIES, "The newest"),
        ("Printed rows of a table", int(re.search(r"MOST_PRINTED = (\d+)", script)[1]), "The first"),
    )
    yield table(("What", "At most", "Which are kept"), ((what, f"{most:,}", kept) for what, most, kept in shown))

    yield "## Spans\n\nIn periods, for each `forecast.frequency`.\n"
    meanings = attribute_docstrings(Frequency)
    rows = ((span, *(str(getattr(each, span)) for each in FREQUENCIES.values()), meanings[span]) for span in _SPANS)
    yield table(("Span", *map(code, FREQUENCIES), "Meaning"), rows)
