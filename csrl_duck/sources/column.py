"""What the pipeline asks of a source."""

from dataclasses import dataclass
from typing import Literal

Role = Literal["key", "date", "number", "flag", "covariate", "text", "raw"]
"""A `raw` column keeps its type, and is NULL where a file lacks it."""


@dataclass(frozen=True)
class Column:
    """`name` is the user's, `alias` the work table's, and `role` decides the type."""

    name: str
    alias: str
    role: Role
    optional: bool = False
    """An empty cell has a meaning of its own: it is no fault, and no label left out under another."""
