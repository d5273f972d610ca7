"""The sections that describe the sales, the items, and the tables that go with them."""

from collections import Counter
from typing import Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from csrl_duck.config.section import Names, fold
from csrl_duck.config.table import Keyed, OptionalColumn, Required, Table
from csrl_duck.errors import suggest

Rule = Literal["sum", "mean", "min", "max"]
MAX_COVARIATES = 200


def refuse_repeats(names: list[str]) -> None:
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
        refuse_repeats([*self.item, self.date, self.demand, *self.known, *self.past])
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
        refuse_repeats(list(self.attributes))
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


class Availability(Required, Keyed):
    date: str | None = None
    """The column of dates; by default it has the name that it has in sales."""
    available: str = "available"
    """The column that is false when sales were capped by stock. In a wide sheet, the cells."""


class Verdicts(Required, Keyed):
    date: str | None = None
    """The column of dates; by default it has the name that it has in sales."""
    until: str | None = None
    """A column with the last date of a range, if rows can cover several periods."""
    verdict: str = "verdict"
    """The column with `real` (keep the sales), `ignore` (do not learn from them) or `open` (only the feed is down)."""

    def optional_columns(self) -> dict[str, OptionalColumn]:
        return {"until": OptionalColumn(r"^(end|to|last)( da(te|y))?$")}


class Units(Required, Keyed):
    unit: str = "unit"
    """The column with a unit of measure, as the sales write it."""
    factor: str = "factor"
    """The column with how many of the item's own units that is, such as 12 for a dozen."""
