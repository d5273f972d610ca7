"""The failures that users can act on, each with its exit code."""

import re
from collections.abc import Iterable
from difflib import get_close_matches


class CsrlError(Exception):
    """A failure whose message is all that the user needs."""

    exit_code = 1


class InputError(CsrlError, ValueError):
    """Bad config or data. Holds every problem found, so that one attempt can fix them all."""

    exit_code = 2

    def __init__(self, *problems: str) -> None:
        super().__init__("\n".join(problems))
        self.problems = problems


class BusyError(CsrlError):
    """Another process holds the database; the same command may work later."""

    exit_code = 75


def one_line(error: Exception) -> str:
    """What the system or a library said, as one sentence."""
    said = str(error)
    if wrapped := re.search(r'"exception_message":"((?:[^"\\]|\\.)*)"', said):  # DuckDB's writers quote it as JSON.
        said = re.sub(r"\\(.)", r"\1", wrapped[1])
    if isinstance(error, OSError) and error.strerror:
        file = error.filename2 or error.filename  # A copy or a rename mostly fails at its target.
        said = f"{file}: {error.strerror}" if file else error.strerror
    return " ".join(said.split()).rstrip(".") + "."


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence naming the choice nearest to a mistyped word, or all choices if none is near."""
    folded = {choice.casefold(): choice for choice in choices}
    if nearest := get_close_matches(word.casefold(), folded, n=1):
        return f"Did you mean {folded[nearest[0]]!r}?"
    return f"Choose from: {', '.join(folded.values())}."
