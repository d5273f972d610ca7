"""What `csrl init` is not sure of, it asks."""

import json
import re
import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from csrl_duck.errors import InputError
from csrl_duck.sources.guessing.profile import Profile

Settings = dict[str, Any]
Prompt = Callable[[str, Sequence[str]], int]
"""Puts a question to a person, and returns the index of their choice."""


@dataclass
class Interview:
    answers: Settings
    """The keys of `[sales]` that the user has given."""
    prompt: Prompt | None
    unanswered: list[str] = field(default_factory=list)

    def ask(self, question: str, options: Mapping[str, Settings]) -> Settings:
        """The chosen settings. With nobody to ask, the first stand in, so that all questions are found at once."""
        if self.prompt:
            chosen = list(options.values())[self.prompt(question, list(options))]
            self.answers.update(chosen)
            return chosen
        lines = [f"  {' '.join(map(_option, settings.items()))}  for {label}" for label, settings in options.items()]
        self.unanswered.append("\n".join([f"{question} Add one of:", *lines]))
        return next(iter(options.values()))

    def insist(self) -> None:
        if self.unanswered:
            raise InputError(*self.unanswered)


def each_as(key: str, columns: Sequence[Profile]) -> dict[str, Settings]:
    """The options of giving each column one role."""
    return {f"{column.name}, such as {(column.example or '')[:40]!r}": {key: column.name} for column in columns}


def none_found(key: str, what: str, columns: Sequence[Profile]) -> InputError:
    among = f" among {', '.join(repr(column.name) for column in columns)}" if columns else ""
    return InputError(f"Found no column of {what}{among}. Add one, or name it with --set sales.{key}=COLUMN.")


def _option(setting: tuple[str, Any]) -> str:
    key, value = setting
    if key in ("query", "where"):  # SQL is easier to read as it is.
        return '--set "' + re.sub(r'["`$]|\\(?=["`$\\]|$)', r"\\\g<0>", f"sales.{key}={value}") + '"'
    # A bare word is taken as text, and JSON's other values are TOML's too.
    bare = isinstance(value, str) and value.isidentifier() and value not in ("true", "false", "nan", "inf")
    return "--set " + shlex.quote(f"sales.{key}={value if bare else json.dumps(value, ensure_ascii=False)}")
