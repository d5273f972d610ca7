"""The sections that describe the user's stock and suppliers, and how they order today."""

import re
from contextlib import suppress
from datetime import date
from math import inf
from typing import Any, ClassVar, NamedTuple, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from csrl_duck.config.costs import CostTerms
from csrl_duck.config.forecast import MAX_HORIZON
from csrl_duck.config.table import Keyed, OptionalColumn, Required, Table
from csrl_duck.config.units import Measured
from csrl_duck.timeline import WEEKDAYS

MAX_LIFE = 10_000
MAX_AMOUNT = 1e12
# These terms are columns of the stock table itself. The others describe a product, and may be in the items table.
OF_THE_SHELF = ("on_hand", "on_order", "counted_on", "life_left", "expires")


class Allowed(NamedTuple):
    """The values that a term may have, whether it is a number in the config or a cell."""

    low: float
    high: float
    whole: bool
    rule: str

    def __contains__(self, value: Any) -> bool:
        return bool(self.low <= value <= self.high and (value.is_integer() or not self.whole))


def _periods(low: int, high: int) -> Allowed:
    return Allowed(low, high, True, f"must be a whole number of periods from {low} to {high}")


AMOUNT = Allowed(0, MAX_AMOUNT, False, "must be 0 or more, and at most a trillion")
REVIEW = _periods(1, MAX_HORIZON)
_SPREAD = Allowed(0, 100, False, "must be from 0 to 100 periods")


_LEAD_TIME = OptionalColumn(r"\blead ?(time|days|weeks|months)|^(lead|lt)$|\b(delivery|transit) time|days to deliver")


class Terms(Measured, Table):
    """A section with terms that are each a number or a column."""

    allowed: ClassVar[dict[str, Allowed]]

    @property
    def columns(self) -> dict[str, str]:
        """The numeric terms that name a column."""
        return {term: value for term in self.allowed if isinstance(value := getattr(self, term), str)}

    @field_validator("*", mode="before")
    @classmethod
    def _number_or_column(cls, value: Any, info: ValidationInfo) -> Any:
        return CostTerms._number_or_column(value, info) if info.field_name in cls.allowed else value

    @model_validator(mode="after")
    def _numbers_are_possible(self) -> Self:
        for term, allowed in self.allowed.items():
            # A time in another unit is judged once it is in periods.
            in_periods = term not in self.times or self.days_in(term) is None
            if isinstance(value := getattr(self, term), float) and in_periods and value not in allowed:
                raise ValueError(f"{term} is {value:g}, and {allowed.rule}.")
        return self


class Stock(Terms, Keyed):
    on_hand: float | str
    """Units in stock at the end of the origin, or of `counted_on`. An item's rows add up."""
    on_order: float | str = 0.0
    """Units ordered earlier that have not arrived. Without this or `[open_orders]`, those that `csrl orders` issued."""
    counted_on: date | str | None = None
    """The day at whose end `on_hand` was right; the origin's last if left out."""
    lead_time: float | str | None = None
    """The time that passes before an order placed now can be sold: periods, or such as `"10 days"`. 0 if left out."""
    lead_time_spread: float | str | None = None
    """The standard deviation of the lead time. `[receipts]` correct it."""
    review: float | str | None = None
    """The time from one order to the next. If left out: the horizon, or until the supplier's next day."""
    pack_size: float | str | None = None
    """Orders are multiples of this. If left out: whole units, or any amount of an item that sells in fractions."""
    minimum: float | str = 0.0
    """The fewest units that can be ordered, other than none."""
    shelf_life: float | str | None = None
    """The periods in which a delivery can be sold, counting its first. What is left then is waste."""
    life_left: float | str | None = None
    """The periods after the count in which a row's stock can still be sold; all of `shelf_life` if left out."""
    expires: str | None = None
    """In place of `life_left`: a column with the last day on which a row's stock can be sold."""
    unit_cost: float | str | None = None
    """What you pay for a unit, for order values, supplier minimums and the budget; `costs.unit_cost` if left out."""
    supplier: str | None = None
    """The column that names each item's supplier, or one name for all."""
    description: str | None = None
    """A column with each item's name, for order files."""
    orderable: bool | str = True
    """False for an item that is being sold off, and not ordered again."""
    budget: float | None = Field(default=None, ge=0)
    """The most that one run's orders may be worth together."""
    backorders: bool = False
    """Unmet demand waits for the next delivery, and is not lost. A negative `on_hand` is then units owed."""
    made_daily: bool = False
    """The goods are made afresh each day, and need no other key. `csrl orders` then writes a list by day."""

    allowed = {  # noqa: RUF012
        "on_hand": Allowed(-MAX_AMOUNT, MAX_AMOUNT, False, "must be at most a trillion"),
        "on_order": AMOUNT,
        "lead_time": _periods(0, MAX_HORIZON),
        "lead_time_spread": _SPREAD,
        "review": REVIEW,
        "pack_size": Allowed(1e-6, MAX_AMOUNT, False, "must be above 0: from a millionth to a trillion"),
        "minimum": AMOUNT,
        "shelf_life": _periods(1, MAX_LIFE),
        "life_left": Allowed(-inf, MAX_LIFE, True, f"must be a whole number of periods, at most {MAX_LIFE}"),
        "unit_cost": AMOUNT,
    }
    times = ("lead_time", "lead_time_spread", "review", "shelf_life", "life_left")
    quantities = ("on_hand", "on_order", "minimum")

    def optional_columns(self) -> dict[str, OptionalColumn]:
        columns = {
            "on_order": OptionalColumn(
                r"\b(on|open) ?(purch\w* )?(orders?|po)\b|^ordered$|\b(incoming|inbound|in transit|due in)\b"
            ),
            "counted_on": OptionalColumn(
                r"^(date|day|as of|(last )?(count|stock\w*|inventory|snapshot|as of) date|(date |last )?counted( at)?)$"
            ),
            "lead_time": _LEAD_TIME,
            "review": OptionalColumn(r"\breview (period|interval|cycle)|\border (cycle|interval|frequency)"),
            "pack_size": OptionalColumn(
                r"\b(pack|case|carton) ?(size|pack|qty|quantity)|(units|qty) (per )?(case|pack)|\bmultiple\b"
            ),
            "minimum": OptionalColumn(
                r"\bmoq\b|\bmin(imum)? (order(?! value)|lot|qty|quantity)|^minimum$", unless_beside="max(imum)?"
            ),
            "shelf_life": OptionalColumn(r"\bshelf ?life\b"),
            "life_left": OptionalColumn(r"\b(life|days) (left|remaining)|remaining life"),
            "expires": OptionalColumn(r"\bexpir(y|ation)|\b(exp date|bbd|best before|use by|sell by)\b"),
            **dict.fromkeys(
                ("lead_time_spread", "unit_cost", "supplier", "description", "orderable"), OptionalColumn()
            ),
        }
        # Either way of giving a batch's life does for the other.
        lives = ("life_left", "expires") if self.life_left is not None or self.expires else ()
        return {key: column for key, column in columns.items() if key not in lives}

    @model_validator(mode="before")
    @classmethod
    def _terms_of_daily_goods(cls, values: Any) -> Any:
        daily = {"on_hand": 0, "lead_time": 0, "review": 1, "shelf_life": 1}
        return daily | values if isinstance(values, dict) and values.get("made_daily") is True else values

    @field_validator("counted_on", mode="before")
    @classmethod
    def _date_or_column(cls, value: Any) -> Any:
        with suppress(TypeError, ValueError):
            return date.fromisoformat(value)
        if not isinstance(value, date | str | None):
            raise ValueError("must be a date, such as 2024-12-31, or the name of a column.")
        return value

    @model_validator(mode="after")
    def _columns_have_a_table(self) -> Self:
        if any(isinstance(getattr(self, term), str) for term in OF_THE_SHELF):
            self._require_source()
        return self


class OpenOrders(Required, Measured, Keyed):
    quantity: str = "quantity"
    """The column of units that are still to come."""
    due: str = "due"
    """The column of dates. The units are first sold in the period that holds the date."""
    ordered: str | None = None
    """The column with the day on which each was placed. With it, `due` may be empty or absent."""

    quantities = ("quantity",)


class Receipts(Required, Keyed):
    supplier: str | None = None
    """The column of names. For a transfer, it names the place that sent it."""
    ordered: str = "ordered"
    """The column with the day on which each order was placed."""
    received: str = "received"
    """The column with the day on which it could first be sold; empty if it has not come."""
    due: str | None = None
    """The column with the day that was first promised. Without it, the promise is the lead time."""
    quantity: str | None = None
    """The column of units, by which an order that came in parts is weighed."""

    def optional_columns(self) -> dict[str, OptionalColumn]:
        return {
            "supplier": OptionalColumn(r"\b(supplier|vendor)\b"),
            "due": OptionalColumn(r"\b(due|promised|expected|eta)\b"),
            "quantity": OptionalColumn(),
        }


class Deliveries(Terms):
    """A section with a row for each supplier or route."""

    lead_time: float | str | None = None
    """The time until an order can be sold. A supplier's is for items with none of their own; a route's is for all."""
    lead_time_spread: float | str | None = None
    """Its standard deviation."""
    order_days: str | None = None
    """The weekdays on which an order can be placed, such as `Mon, Thu` or `Mon-Fri`. For daily forecasts."""
    delivery_days: str | None = None
    """The weekdays on which an order can arrive."""

    allowed = {"lead_time": _periods(0, MAX_HORIZON), "lead_time_spread": _SPREAD}  # noqa: RUF012
    times: ClassVar[tuple[str, ...]] = ("lead_time", "lead_time_spread")

    def optional_columns(self) -> dict[str, OptionalColumn]:
        return {
            "lead_time": _LEAD_TIME,
            "lead_time_spread": OptionalColumn(),
            "order_days": OptionalColumn(r"\border(ing)? (week ?)?days?\b"),
            "delivery_days": OptionalColumn(r"\bdeliver(y|s) ((week ?)?days?|on)\b"),
        }

    @model_validator(mode="after")
    def _columns_have_a_table(self) -> Self:
        days = [written for written in (self.order_days, self.delivery_days) if written and not weekday_bits(written)]
        if days and not self.given:
            raise ValueError(f"{days[0]!r} is not a list of weekdays, such as 'Mon, Thu'. For a column, give `source`.")
        if self.columns:
            self._require_source()
        return self


class Suppliers(Deliveries):
    supplier: str | None = None
    """The column of names; by default `supplier`, or as in `[stock]`."""
    minimum_value: float | str | None = None
    """The least that an order may be worth."""
    order_cost: float | str | None = None
    """What each order costs, whatever its size."""

    allowed = Deliveries.allowed | {"minimum_value": AMOUNT, "order_cost": AMOUNT}

    def optional_columns(self) -> dict[str, OptionalColumn]:
        return super().optional_columns() | {
            "minimum_value": OptionalColumn(r"^(mov|minimum)$|\bmin(imum)? (order|value|spend)"),
            "order_cost": OptionalColumn(r"\b(order(ing)?|delivery|shipping) (cost|fee|charge)"),
        }


class SupplierClosures(Required):
    supplier: str | None = None
    """The column of names. An empty cell, or a table with no such column, is for all suppliers."""
    start: str = "start"
    """The column with the first day on which a supplier neither takes orders nor delivers."""
    end: str | None = None
    """The column with the last such day. Without one, the closure lasts a day."""

    def optional_columns(self) -> dict[str, OptionalColumn]:
        return {
            "supplier": OptionalColumn(r"\b(supplier|vendor|name)\b"),
            "end": OptionalColumn(r"\b(end|until|to|last|reopens?)\b"),
        }


def weekday_bits(written: str) -> int | None:
    """Days such as `Mon, Thu`, `mon-fri` or `1 4`, as a number whose lowest bit is Monday; or None."""
    bits = 0
    for part in re.findall(r"[^\s,;/|&+]+", re.sub(r"\s*[-–]\s*", "-", written.casefold()).replace(" and ", " ")):
        ends = [
            next((n for n, day in enumerate(WEEKDAYS) if word in (str(n + 1), day[: max(len(word), 2)])), inf)
            for word in (end.removesuffix(".0").rstrip(".") for end in part.split("-"))
        ]
        if len(ends) > 2 or inf in ends:
            return None
        bits |= sum(1 << int(ends[0] + n) % 7 for n in range(int(ends[-1] - ends[0]) % 7 + 1))
    return bits or None


class Simulation(Terms, Keyed):
    periods: int | None = Field(default=None, ge=1, le=MAX_HORIZON)
    """How many of the latest periods to replay; 13 weeks' worth if left out."""
    spacing: int | None = Field(default=None, ge=1, le=MAX_HORIZON)
    """Periods between forecasts; a week's worth if left out. Orders in between use the last one."""
    min: float | str | None = None
    """Your own rule orders when stock and open orders are at most this. A column is in `source`, or in the stock."""
    max: float | str | None = None
    """The units that your own rule then orders up to."""
    cover: float | str | None = None
    """In place of `min` and `max`: your own rule orders up to this many periods of recent mean demand."""

    allowed = {"min": AMOUNT, "max": AMOUNT, "cover": AMOUNT}  # noqa: RUF012
    times = ("cover",)
    quantities = ("min", "max")

    @property
    def has_rule(self) -> bool:
        return self.min is not None or self.cover is not None

    @model_validator(mode="after")
    def _has_one_rule(self) -> Self:
        if (self.min is None) != (self.max is None) or (self.min is not None and self.cover is not None):
            raise ValueError("for your own rule, give both `min` and `max`, or `cover` alone.")
        if isinstance(self.min, float) and isinstance(self.max, float) and self.min > self.max:
            raise ValueError(f"min ({self.min:g}) must not be above max ({self.max:g}).")
        return self


class Incumbent(Required, Keyed):
    quantity: str
    """The column of units that your current forecast or order rule provides for a period."""
    date: str | None = None
    """The column of periods; by default named as in sales. If there is none, each item has one standing quantity."""
    made_on: str | None = None
    """For a table with several forecasts of a period: the column with the day on which each was made."""

    def optional_columns(self) -> dict[str, OptionalColumn]:
        return {"made_on": OptionalColumn()}
