"""The user's columns."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Field:
    """One of the user's columns: `name` as they know it, `column` as the work tables call it."""

    name: str
    column: str
    type: str = "DOUBLE"


def feed_fields(keys: tuple[Field, ...], attributes: tuple[Field, ...]) -> tuple[Field, ...]:
    """A feed, such as a store, is the items that share a key; or, if there is only one key, an attribute."""
    return keys if len(keys) > 1 else attributes
