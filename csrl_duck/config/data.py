"""The sections about the user's data, together, and what must agree between them."""

from contextlib import suppress
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, model_validator

from csrl_duck.config.costs import Costs
from csrl_duck.config.forecast import Forecast
from csrl_duck.config.inputs import Availability, Items, Plan, Sales, Units, Verdicts, refuse_repeats
from csrl_duck.config.section import Section, fold
from csrl_duck.errors import suggest


def _listed(value: Any) -> Any:
    return (value,) if isinstance(value, dict) else value


class Data(Section):
    """The sections, under their names in csrl.toml."""

    sales: Sales
    items: Items = Items()
    costs: Costs
    plans: Annotated[tuple[Plan, ...], BeforeValidator(_listed)] = ()
    availability: Availability | None = None
    verdicts: Verdicts | None = None
    units: Units | None = None
    forecast: Forecast

    @property
    def cost_groups(self) -> tuple[str, ...]:
        """The columns of `costs.by` that come from the items table, not being keys."""
        return tuple(name for name in self.costs.by if fold(name) not in map(fold, self.sales.item))

    @model_validator(mode="before")
    @classmethod
    def _times_of_day_add_up(cls, values: Any) -> Any:
        with suppress(AttributeError, KeyError, TypeError):
            if values["forecast"].get("parts"):
                return values | {"sales": {"sum_rows": True} | values["sales"]}
        return values

    @model_validator(mode="after")
    def _sections_agree(self) -> Self:
        sales = self.sales
        planned = [name for plan in self.plans for name in plan.known]
        refuse_repeats([*sales.past, *planned])
        if self.cost_groups and not self.items.given:
            raise ValueError(f"costs.by needs an [items] table that gives each item's {self.cost_groups[0]!r}.")
        if self.costs.columns and not (self.costs.given or self.items.given):
            term, name = next(iter(self.costs.columns.items()))
            raise ValueError(f"costs.{term} names the column {name!r}. Give costs.source, or write a number.")
        covariates = [*sales.known, *sales.past, *planned]
        for name in sales.aggregate:
            if fold(name) not in map(fold, covariates):
                cure = suggest(name, covariates) if covariates else "Remove it."
                raise ValueError(f"sales.aggregate names {name!r}, which is not a known or past column. {cure}")
        if sales.price and fold(sales.price) not in map(fold, known := [*sales.known, *planned]):
            cure = suggest(sales.price, known) if known else "Add it to sales.known."
            raise ValueError(f"sales.price names {sales.price!r}, which is not a known column. {cure}")
        if sales.available and self.availability:
            raise ValueError("stock flags are given twice. Keep either sales.available or [availability].")
        tables = [("items", self.items), ("costs", self.costs), ("availability", self.availability)]
        for section, table in [*tables, *(("plans", plan) for plan in self.plans)]:
            try:
                if table:
                    table.key_names(sales.item)
            except ValueError as error:
                raise ValueError(f"{section}.item: {error}") from None
        return self
