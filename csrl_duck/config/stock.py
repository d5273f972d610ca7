"""The sections that describe the user's stock, and how they order today."""

from typing import Any, Self

from pydantic import ValidationInfo, field_validator, model_validator

from csrl_duck.config.data import MAX_HORIZON, CostTerms, Keyed

STOCK_TERMS = ("on_hand", "on_order", "lead_time", "review", "pack_size", "minimum")

STOCK_RULES = {
    "on_order": "must be 0 or more",
    "lead_time": f"must be a whole number of periods from 0 to {MAX_HORIZON}",
    "review": f"must be a whole number of periods from 1 to {MAX_HORIZON}",
    "pack_size": "must be above 0",
    "minimum": "must be 0 or more",
}


class Stock(Keyed):
    on_hand: float | str
    """Units in stock at the end of the origin. This and the terms below are each a number or a column."""
    on_order: float | str = 0.0
    """Units ordered earlier that have not arrived yet."""
    lead_time: float | str = 0.0
    """Whole periods of demand that pass before an order placed now can be sold."""
    review: float | str | None = None
    """Whole periods that an order must last, from its arrival to the next order's; the horizon if left out."""
    pack_size: float | str = 1.0
    """Orders are multiples of this."""
    minimum: float | str = 0.0
    """The fewest units that can be ordered, other than none."""
    backorders: bool = False
    """Unmet demand waits for the next delivery, and is not lost. A negative `on_hand` is then units owed."""

    @property
    def columns(self) -> dict[str, str]:
        """The terms that name a column."""
        return {term: value for term in STOCK_TERMS if isinstance(value := getattr(self, term), str)}

    @field_validator(*STOCK_TERMS, mode="before")
    @classmethod
    def _number_or_column(cls, value: Any, info: ValidationInfo) -> Any:
        return CostTerms._number_or_column(value, info)

    @model_validator(mode="after")
    def _terms_are_possible(self) -> Self:
        if self.columns:
            self._require_source()
        for term, rule in STOCK_RULES.items():
            if not isinstance(value := getattr(self, term), float):
                continue
            if term in ("lead_time", "review"):
                possible = value.is_integer() and (term == "review") <= value <= MAX_HORIZON
            else:
                possible = value > 0 or (value == 0 and term != "pack_size")
            if not possible:
                raise ValueError(f"{term} is {value:g}, and {rule}.")
        return self


class Incumbent(Keyed):
    quantity: str
    """The column of units that your current forecast or order rule provides for a period."""
    date: str | None = None
    """The column of periods; by default named as in sales. If there is none, each item has one standing quantity."""
    made_on: str | None = None
    """For a table with several forecasts of a period: the column with the day on which each was made."""

    @model_validator(mode="after")
    def _has_a_table(self) -> Self:
        self._require_source()
        return self
