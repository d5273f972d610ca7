"""The sections that describe the user's data."""

import re
from collections import Counter
from contextlib import suppress
from datetime import time
from decimal import Decimal
from math import isfinite
from numbers import Real
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, ValidationInfo, field_validator, model_validator

from csrl_duck.config.section import Names, Section, fold
from csrl_duck.config.table import Keyed, OptionalColumn, Table
from csrl_duck.config.units import Measured
from csrl_duck.errors import suggest
from csrl_duck.frequency import FrequencyName

Rule = Literal["sum", "mean", "min", "max"]
MAX_HORIZON = 1000
MAX_COVARIATES = 200
MAX_PARTS = 96


def _refuse_repeats(names: list[str]) -> None:
    counts = Counter(fold(name) for name in names)
    if repeated := [name for name, count in counts.items() if count > 1]:
        raise ValueError(f"{', '.join(map(repr, repeated))} is named more than once. Give each column one role.")


class Sales(Table):
    item: Names
    """The column, or columns, that identify an item; `[]` if the table holds one item only."""
    date: str
    """The column of dates or timestamps."""
    demand: str
    """The column of units sold. An empty value means unknown; a missing row means none."""
    time: str | None = None
    """The column with the time of day or the hour, if the dates do not have it."""
    where: str | None = None
    """A SQL condition that is true of the rows that are sales, such as `status <> 'cancelled'`."""
    unit: str | None = None
    """The column with each row's unit of measure, which `[units]` converts. It is found by its name if left out."""
    known: Names = Field(default=(), max_length=MAX_COVARIATES)
    """Columns known ahead, such as price. Their future values are rows whose demand is empty."""
    past: Names = Field(default=(), max_length=MAX_COVARIATES)
    """Columns known only afterwards, such as visits."""
    price: str | None = None
    """The known column that is the selling price. Raising it for one item and period never raises that forecast."""
    available: str | None = None
    """A column that is false when sales were capped by stock."""
    aggregate: dict[str, Rule] = Field(default_factory=dict)
    """How a column's rows in one period combine. By default the mean, or the sum for a `past` one that varies."""
    sum_rows: bool | None = None
    """Sum rows that share an item and date, or refuse them. If left out, they are summed with a warning."""
    count_rows: bool = False
    """Each row is one unit sold, for a table with no quantity. `demand` is then only a label."""

    @model_validator(mode="before")
    @classmethod
    def _counted_rows_add_up(cls, values: Any) -> Any:
        return {"sum_rows": True} | values if isinstance(values, dict) and values.get("count_rows") is True else values

    @model_validator(mode="after")
    def _columns_have_one_role(self) -> Self:
        self._require_source()
        if self.count_rows and self.layout != "long":
            raise ValueError('`count_rows` needs a row for each sale, which is layout = "long".')
        _refuse_repeats([*self.item, self.date, self.demand, *self.known, *self.past])
        return self


class Items(Keyed):
    attributes: Names = Field(default=(), max_length=MAX_COVARIATES)
    """Columns that describe an item, text or numeric. If there are none, several key columns serve instead."""
    cluster: str | None = None
    """A column with your own grouping of items, used in place of clustering."""
    launch: str | None = None
    """A column with the date on which an item with no sales yet goes on sale."""
    end: str | None = None
    """A column with the last date on which an item is on sale."""
    like: str | None = None
    """A column with the key of an item whose history stands in for this one's, until it has its own."""
    like_factor: str | None = None
    """A column with how much this item sells for each unit of that one; 1 if left out."""
    country: str | None = None
    """A column with each item's country, such as `US` or `DE-BY`, for its holidays. If empty, `forecast.country`."""

    def optional_columns(self) -> dict[str, OptionalColumn]:
        # `country` and `cluster` are left to the config, since they often mean where or how a product is made.
        return {
            "launch": OptionalColumn(suffix=r"\bdate$"),
            "end": OptionalColumn(r"^end (date|of life)$"),
            **dict.fromkeys(("like", "like_factor"), OptionalColumn()),
        }

    @model_validator(mode="after")
    def _attributes_differ(self) -> Self:
        if self.attributes or self.cluster or self.launch or self.country or self.end or self.like:
            self._require_source()
        _refuse_repeats(list(self.attributes))
        return self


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


class Plan(Keyed):
    date: str | None = None
    """The column of dates; by default it has the name that it has in sales."""
    known: Names = Field(min_length=1, max_length=MAX_COVARIATES)
    """The planned columns, such as price, promotion or event."""
    missing: Literal["carry", "zero"] | dict[str, Literal["carry", "zero"]] = Field(default_factory=dict)
    """What a date without a row means, for the table or per column: the last value holds, or there is nothing on."""

    @field_validator("missing", mode="before")
    @classmethod
    def _has_a_meaning(cls, value: Any) -> Any:
        if any(word not in ("carry", "zero") for word in (value.values() if isinstance(value, dict) else [value])):
            raise ValueError('must be "carry" or "zero", or a table of columns that each have one of those.')
        return value

    @model_validator(mode="after")
    def _columns_are_known(self) -> Self:
        self._require_source()
        for name in self.missing if isinstance(self.missing, dict) else ():
            if name not in self.known:
                raise ValueError(f"`missing` names {name!r}, which is not in `known`. {suggest(name, self.known)}")
        return self


class Availability(Keyed):
    date: str | None = None
    """The column of dates; by default it has the name that it has in sales."""
    available: str = "available"
    """The column that is false when sales were capped by stock. In a wide sheet, the cells."""

    @model_validator(mode="after")
    def _has_a_table(self) -> Self:
        self._require_source()
        return self


class Verdicts(Keyed):
    date: str | None = None
    """The column of dates; by default it has the name that it has in sales."""
    until: str | None = None
    """A column with the last date of a range, if rows can cover several periods."""
    verdict: str = "verdict"
    """The column with `real` (keep the sales), `ignore` (do not learn from them) or `open` (only the feed is down)."""

    def optional_columns(self) -> dict[str, OptionalColumn]:
        return {"until": OptionalColumn(r"^(end|to|last)( da(te|y))?$")}

    @model_validator(mode="after")
    def _has_a_table(self) -> Self:
        self._require_source()
        return self


class Units(Keyed):
    unit: str = "unit"
    """The column with a unit of measure, as the sales write it."""
    factor: str = "factor"
    """The column with how many of the item's own units that is, such as 12 for a dozen."""

    @model_validator(mode="after")
    def _has_a_table(self) -> Self:
        self._require_source()
        return self


class Forecast(Section):
    frequency: FrequencyName | None = None
    """The length of a period; inferred from the dates if left out. Finer rows are summed."""
    horizon: int = Field(ge=1, le=MAX_HORIZON)
    """How many periods to forecast."""
    parts: Literal["hour"] | tuple[time, ...] | None = None
    """Splits each day's forecast: `"hour"`, or the times at which its parts start, such as `["06:00", "13:00"]`."""
    calendar: str | None = None
    """In place of `frequency`: a file or table with the first day of each of the business's own periods."""
    groups: Annotated[
        tuple[Names, ...], BeforeValidator(lambda value: (value,) if isinstance(value, str) else value)
    ] = ()
    """The keys or attributes, alone or in lists, by which `group_forecasts` adds up: `["type", ["store", "type"]]`."""
    week_start: Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"] | None = None
    """The first day of a week. By default Monday; weekly rows start on their date, or end on it if Friday to Sunday."""
    country: str | None = None
    """Whose public holidays to use: a country code, with a subdivision if need be, such as `US` or `DE-BY`."""

    @property
    def part_starts(self) -> list[int]:
        """In minutes after midnight."""
        return (
            list(range(0, 24 * 60, 60)) if self.parts == "hour" else [60 * t.hour + t.minute for t in self.parts or ()]
        )

    @field_validator("frequency", mode="before")
    @classmethod
    def _no_finer_than_days(cls, frequency: Any) -> Any:
        if str(frequency).lower() in ("h", "hour", "hours", "hourly", "minute"):
            raise ValueError(
                'periods are days or longer. For each hour, leave this out and set forecast.parts = "hour".'
            )
        return frequency

    @field_validator("parts", mode="before")
    @classmethod
    def _times_in_order(cls, parts: Any) -> Any:
        if parts in (None, "hour", ["hour"]):
            return parts and "hour"
        with suppress(TypeError, ValueError):
            times = [time.fromisoformat(re.sub(r"^\d:", r"0\g<0>", str(each))) for each in parts if ":" in str(each)]
            plain = [time(each.hour, each.minute) for each in times]
            if 1 < len(times) == len(parts) <= MAX_PARTS and times == plain == sorted(set(plain)):
                return times
        raise ValueError(f'must be "hour", or from 2 to {MAX_PARTS} times of day in order, such as ["06:00", "13:00"].')

    @model_validator(mode="after")
    def _one_calendar(self) -> Self:
        if self.calendar and self.frequency:
            raise ValueError("give `frequency` or `calendar`, not both.")
        if self.parts and (self.calendar or self.frequency not in (None, "day")):
            raise ValueError("`parts` splits days, so it goes with no other `frequency`, and no `calendar`.")
        return self


def _listed(value: Any) -> Any:
    return (value,) if isinstance(value, dict) else value


class Data(Section):
    """The sections above, under their names in csrl.toml."""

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
        _refuse_repeats([*sales.past, *planned])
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
