"""What all sections of csrl.toml share."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, model_validator

from csrl_duck.errors import suggest

Names = Annotated[tuple[str, ...], BeforeValidator(lambda value: (value,) if isinstance(value, str) else value)]
"""One column name or several."""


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
