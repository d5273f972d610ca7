"""What a pivot table adds to its rows: labels that are shown once, and subtotals that carry only a group's name."""

import re
from collections.abc import Collection, Sequence
from math import isclose

from csrl_duck.engine.workspace import Workspace
from csrl_duck.sources.casts import Cast
from csrl_duck.sources.findings import Findings
from csrl_duck.sources.layout import Layout
from csrl_duck.sources.table import Grid

_MAX_LEVELS = 3
# With fewer blanks than this, a label was more likely forgotten.
_LEAST_BLANK = 0.4


def labels_shown_once(grid: Grid, values: Collection[int]) -> int:
    """How many leading columns name a group in its first row only. `values` are the columns that hold no labels."""
    width = len(grid.header)
    rows = [[cell.strip() for cell in row] + [""] * width for row in grid.head[grid.header_line :]]
    dates = [position for position, name in enumerate(grid.header) if re.search(r"\d\d", name)]
    levels = range(min(_MAX_LEVELS, width - 2, min([*values, *dates, width]) - 1), 0, -1)
    return next((depth for depth in levels if all(_is_shown_once(rows, depth, c) for c in range(depth))), 0)


def _is_shown_once(rows: Sequence[Sequence[str]], depth: int, column: int) -> bool:
    leaves = [row for row in rows if row[depth]]
    if not leaves or sum(not row[column] for row in leaves) < _LEAST_BLANK * len(leaves):
        return False
    labels, groups = [""] * depth, []
    for row in rows:
        labels = [own or above for own, above in zip(row, labels, strict=False)]
        if row[column]:
            groups.append(tuple(labels[: column + 1]))
        if row[depth] and not labels[column]:
            return False
    return len(set(groups)) == len(groups)


def drop_subtotals(work: Workspace, part: int, layout: Layout, casts: Sequence[Cast], findings: Findings) -> None:
    """Deletes from `source_cells` the rows of one wide sheet that only their numbers show to be subtotals."""
    labels = [cast.column.alias for cast in casts if cast.column.role == "key"]
    [cells] = (cast for cast in casts if cast.column.alias == layout.cells)
    if labels and cells.column.role == "number":
        rows = work.rows("sources/row_sums", part=part, layout=layout, label=labels[-1], reading=cells.readings[part])
        found = [rows[index][:2] for index in _subtotal_rows([row[2] for row in rows])]
        examples = [(part, line, label, len(found)) for line, label in found]
        # One such row may be an item that goes with each of the others, as a bun does with a patty.
        if len(found) > 1:
            delete = "delete from source_cells where part = ? and line in (select unnest(?::bigint[]))"
            work.db.execute(delete, [part, [line for line, _ in found]])
            findings.note_rows("rows that add up the rows beside them", examples, "left out")
        elif any(varies for *_, varies in rows):
            action = "kept as an item; if it is a total, leave it out with `where`"
            findings.note_rows("a row that adds up the others", examples, action, "warning")


def _subtotal_rows(sums: Sequence[float]) -> list[int]:
    """The rows that add up others, if the whole table is made of groups that each have one, above or below.

    A row's sum weighs each date differently, so that rows agree in it only if they agree on every date.
    """
    # Rows that are all alike add up to each other by chance.
    if len(set(sums)) < 3:
        return []
    for levels in range(_MAX_LEVELS, 0, -1):
        for rows in (range(len(sums)), range(len(sums))[::-1]):
            heads = _group_heads(sums, rows, levels)
            # So may pairs of equal rows.
            if heads and (levels == 1 or len(heads) > levels) and len(heads) * (levels + 1) < len(sums) * levels:
                return sorted(heads)
    return []


def _group_heads(sums: Sequence[float], rows: range, levels: int) -> list[int] | None:
    """Every unit is counted once in each level, so the rows under a head add up to `levels` times the head."""
    heads: list[int] = []
    while levels and rows:
        head, total = rows[0], 0.0
        for size, row in enumerate(rows[1:], 1):  # noqa: B007
            if isclose(total := total + sums[row], levels * sums[head], rel_tol=1e-11):
                break
        else:
            return None
        inner = _group_heads(sums, rows[1 : size + 1], levels - 1)
        if inner is None:
            return None
        heads += [head, *inner]
        rows = rows[size + 1 :]
    return heads
