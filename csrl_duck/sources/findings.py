"""What was wrong with a source, and what was assumed in reading it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError
from csrl_duck.sources.table import STORED_NUMBER

EXAMPLES = 5
_MAX_PROBLEMS = 50


class Undecided(InputError):
    """Input that can be read in several ways, between which one setting decides."""

    fault: str
    key: str
    meanings: Mapping[str, str]
    """For each value of the setting, what an example would then mean."""

    @classmethod
    def between(cls, fault: str, key: str, meanings: Mapping[str, str]) -> Self:
        cures = ", or ".join(f'{key} = "{value}" if it means {meaning}' for value, meaning in meanings.items())
        error = cls(f"{fault} Set {cures}.")
        error.fault, error.key, error.meanings = fault, key, meanings
        return error


@dataclass
class Findings:
    work: Workspace
    section: str
    places: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    undecided: Undecided | None = None

    def add(self, error: InputError) -> None:
        self.problems += error.problems
        if isinstance(error, Undecided) and not self.undecided:
            self.undecided = error

    def raise_any(self) -> None:
        """Raises every problem at once, as the first that a setting decides if there is one."""
        problems, hidden = self.problems[:_MAX_PROBLEMS], len(self.problems) - _MAX_PROBLEMS
        problems += [f"{hidden} more problems are not shown."] * (hidden > 0)
        lines = tuple(f"[{self.section}] {problem}" for problem in problems)
        if self.undecided:
            self.undecided.args, self.undecided.problems = ("\n".join(lines),), lines
            raise self.undecided
        if lines:
            raise InputError(*lines)

    def refuse(self, rows: Sequence[tuple[Any, ...]], column: str | None, fault: str, cure: str) -> None:
        """Records a fault, given the first rows that have it as (part, row, value, how many there are)."""
        if not rows:
            return
        where = "" if column is None else f", column {column!r}"
        lines = [f"{self.places[part]}, row {line}{where}: {shown(value)} {fault}." for part, line, value, _ in rows]
        more = rows[0][3] - len(rows)
        lines[-1] += f"{f' The same goes for {more:,} more.' if more else ''} {cure}"
        self.problems += lines

    def note(self, finding: str, count: int, examples: Sequence[str], action: str, severity: str = "info") -> None:
        """Adds a row to `source_checks`, which has the columns of `checks`."""
        if count:
            row: dict[str, Any] = {"finding": f"{self.section}: {finding}", "examples": "; ".join(examples[:EXAMPLES])}
            self.work.append("sources/source_checks", **row, count=count, action=action, severity=severity)

    def note_rows(self, finding: str, rows: Sequence[tuple[Any, ...]], action: str, severity: str = "info") -> None:
        examples = [f"{self.places[part]}, row {line}: {shown(value)}" for part, line, value, _ in rows]
        self.note(finding, rows[0][3] if rows else 0, examples, action, severity)


def shown(value: str | None) -> str:
    value = (value or "").replace(STORED_NUMBER, "").strip()
    return repr(value[:80] + "..." * (len(value) > 80)) if value else "an empty cell"
