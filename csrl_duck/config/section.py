"""What all sections of csrl.toml share."""

import re
from typing import Annotated, Any
from unicodedata import normalize

from pydantic import BaseModel, BeforeValidator, ConfigDict, model_validator

from csrl_duck.errors import suggest

Names = Annotated[tuple[str, ...], BeforeValidator(lambda value: (value,) if isinstance(value, str) else value)]
"""One column name or several."""


def fold(name: str) -> str:
    """A column's name as it is compared: without case, surrounding space or line breaks."""
    return " ".join(normalize("NFKC", name).replace("\ufeff", "").replace("\u200b", "").casefold().split())


def words(name: str) -> str:
    """`LeadTime_(days)` as `lead time days`."""
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", normalize("NFKC", name))
    return " ".join(re.findall(r"[^\W_]+", parted.casefold()))


def bare(name: str) -> str:
    """A name's letters and digits alone, by which `On Hand` is `on_hand`."""
    return words(name).replace(" ", "")


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, use_attribute_docstrings=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, values: Any) -> Any:
        keys = [key for key, field in cls.model_fields.items() if not field.exclude]
        unknown = [key for key in values if key not in keys] if isinstance(values, dict) else []
        if unknown:
            raise ValueError(" ".join(f"unknown key {key!r}. {suggest(key, keys)}" for key in unknown))
        return values
