"""The ways of saying what a unit too many and a unit too few cost."""

from decimal import Decimal
from math import isfinite
from numbers import Real
from typing import Any, Self

from pydantic import ValidationInfo, field_validator, model_validator

from csrl_duck.config.section import Names, Section
from csrl_duck.config.table import Keyed, OptionalColumn
from csrl_duck.config.units import Measured

# Each way of stating costs, as the terms that it needs.
WAYS = (
    ("over", "under"),
    ("service_level",),
    ("price", "unit_cost"),
    ("price", "unit_cost", "salvage"),
    ("price", "unit_cost", "holding"),
)


class CostTerms(Section):
    over: float | str | None = None
    """The cost of one unit too many. This and the terms below are each a number or a column."""
    under: float | str | None = None
    """The cost of one unit too few."""
    service_level: float | str | None = None
    """In place of costs: the chance of not running out, such as 0.95."""
    price: float | str | None = None
    """In place of costs: the selling price. A unit too few costs `price - unit_cost`."""
    unit_cost: float | str | None = None
    """What you pay for a unit."""
    salvage: float | str | None = None
    """For goods that perish: what a leftover unit fetches, 0 if left out. One too many costs `unit_cost - salvage`."""
    holding: float | str | None = None
    """For goods that carry over: the cost of keeping a unit for one period. Orders and totals pay it each period."""

    @property
    def terms(self) -> dict[str, float | str]:
        return {name: value for name in CostTerms.model_fields if (value := getattr(self, name)) is not None}

    @field_validator("over", "under", "service_level", "price", "unit_cost", "salvage", "holding", mode="before")
    @classmethod
    def _number_or_column(cls, value: Any, info: ValidationInfo) -> Any:
        number = isinstance(value, Real) and not isinstance(value, bool) and isfinite(value)
        if not (number or value is None or isinstance(value, str | Decimal)):
            raise ValueError(f"{info.field_name} must be a number or the name of a column.")
        return value

    @model_validator(mode="after")
    def _terms_make_costs(self) -> Self:
        if tuple(self.terms) not in WAYS:
            found = f", not {' with '.join(self.terms)}" if self.terms else ""
            raise ValueError(
                "give `over` and `under`; or `service_level`; or `price` and `unit_cost`, "
                f"with `salvage` for goods that perish or `holding` for goods that carry over{found}."
            )
        numbers = {name: value for name, value in self.terms.items() if isinstance(value, float)}
        if not 0 < numbers.get("service_level", 0.5) < 1:
            raise ValueError(f"service_level is {self.service_level:g}, and must be between 0 and 1, such as 0.95.")
        for name in ("over", "under", "price", "holding"):
            if numbers.get(name, 1) <= 0:
                raise ValueError(f"{name} is {numbers[name]:g}, and must be above 0.")
        if self.unit_cost is not None and self.holding is None and self.salvage is None:
            numbers["salvage"] = 0
        for higher, lower in (("price", "unit_cost"), ("unit_cost", "salvage")):
            if higher in numbers and lower in numbers and numbers[higher] <= numbers[lower]:
                raise ValueError(f"{higher} ({numbers[higher]:g}) must be above {lower} ({numbers[lower]:g}).")
        return self


class Costs(Measured, CostTerms, Keyed):
    by: Names = ()
    """For costs per group: the columns that name the group, both here and in the items table."""
    default: CostTerms | None = None
    """Costs for the items that the table lacks, as numbers: `{ over = 1, under = 4 }` or `{ service_level = 0.9 }`."""

    times = ("holding",)

    def optional_columns(self) -> dict[str, OptionalColumn]:
        """Either would change what the costs mean, so neither is taken unasked."""
        names = ("salvage", "holding") if tuple(self.terms) == ("price", "unit_cost") else ()
        return {name: OptionalColumn(rf"\b{name}\b", by_name=False) for name in names}

    @property
    def columns(self) -> dict[str, str]:
        """The terms that name a column."""
        return {name: value for name, value in self.terms.items() if isinstance(value, str)}

    @model_validator(mode="after")
    def _table_is_used(self) -> Self:
        if self.default and any(isinstance(value, str) for value in self.default.terms.values()):
            raise ValueError("`default` takes numbers, not column names.")
        if self.default and (self.default.holding is None) != (self.holding is None):
            raise ValueError("give `holding`, with `price` and `unit_cost`, in both the costs and their `default`.")
        if self.by and not self.given:
            raise ValueError("`by` needs a `source` with a row for each group.")
        if self.by and not self.columns:
            raise ValueError("`by` has no effect when every cost is a number. Name the cost columns.")
        return self
