"""Runs the queries in sql/checks. Each returns what it found as rows of `example` and `count`, and perhaps `kind`."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal

from csrl_duck.config import Config
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError
from csrl_duck.progress import Finding

Severity = Literal["info", "warning"]
Kinds = Mapping[str, tuple[Severity, str, str]]
"""For each kind of thing that a check finds: its severity, the finding, and what was done."""


def look(work: Workspace, check: str, kinds: Iterable[str] = (), /, **context: Any) -> dict[Any, tuple[int, str]]:
    """For each kind of thing that a check finds, how much and a few examples."""
    found = work.rows("checks/found", check=f"checks/{check}.sql", kinds=list(kinds), **context)
    return {kind: (count, examples) for kind, count, examples in found}


def note(work: Workspace, check: str, severity: Severity, finding: str, action: str, /, **context: Any) -> None:
    """Adds what a check finds, if anything, to the table `checks`."""
    for count, examples in look(work, check, **context).values():
        record(work, severity, finding, count, examples, action)


def note_kinds(work: Workspace, check: str, kinds: Kinds, /, **context: Any) -> None:
    """Likewise for a check that finds several kinds of thing."""
    found = look(work, check, kinds, **context)
    for kind, (severity, finding, action) in kinds.items():
        if kind in found:
            record(work, severity, finding, *found[kind], action)


def note_sources(work: Workspace) -> None:
    """Adds what reading the sources has found since this was last called."""
    if work.has("source_checks"):
        work.db.execute(f"insert into checks by name\n{work.render('checks/source_findings')}")


def record(work: Workspace, severity: Severity, finding: str, count: int, examples: str, action: str) -> None:
    work.db.execute("insert into checks values (?, ?, ?, ?, ?)", [finding, severity, count, examples, action])


def errors(work: Workspace, check: str, message: str, /, **context: Any) -> list[str]:
    """The message, with the examples in place of `{}`, if a check finds anything."""
    return [examples.join(message.rsplit("{}", 1)) for _, examples in look(work, check, **context).values()]


def findings(work: Workspace) -> list[Finding]:
    """The warnings come first."""
    rows = (
        work.db.execute("from checks order by severity desc, finding, examples").fetchall()
        if work.has("checks")
        else []
    )
    return [Finding(*row) for row in rows]


def tell_findings(work: Workspace) -> None:
    for finding in findings(work):
        work.progress.found(finding)


def refuse_warnings(work: Workspace, config: Config) -> None:
    if config.job.strict and (warnings := [str(each) for each in findings(work) if each.severity == "warning"]):
        raise InputError(*warnings, "Nothing was replaced, because the job is strict and these are warnings.")
