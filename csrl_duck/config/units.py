"""The units of a section's times and quantities: those that it states, and those that its columns' names give."""

import re
from typing import Any, ClassVar, Self

from pydantic import Field, model_validator

from csrl_duck.config.section import Section, words
from csrl_duck.errors import suggest

DAYS_IN = {"hours": 1 / 24, "days": 1, "working days": 7 / 5, "weeks": 7, "months": 365.25 / 12, "years": 365.25}
TIME_UNITS, QUANTITY_UNITS = ("periods", *DAYS_IN), ("units", "packs")

# "Working days" comes before "days", which it contains.
_TIME_WORDS = {
    "working days": r"(working|work|business) ?days?",
    "hours": r"hours?|hrs?|h",
    "days": r"days?|daily|d",
    "weeks": r"weeks?|weekly|wks?",
    "months": r"months?|monthly|mths?",
    "years": r"years?|yearly|annual|annum|yrs?",
    "periods": r"periods",
}
TIME_WORD = re.compile(rf"\b({'|'.join(_TIME_WORDS.values())})\b")
_CONTAINER = re.compile(r"\b(packs|cases|boxes|cartons|crates|trays|pallets|dozens?)\b")
_MEASURE = re.compile(r"\b(kg|g|grams|tonnes|lbs?|oz|l|litres|liters|ml)\b")
QUANTITY_WORD = re.compile(f"{_CONTAINER.pattern}|{_MEASURE.pattern}")


def with_unit_apart(name: str) -> str:
    """A name's words, with `LEADTIMEINDAYS` as `leadtime days`."""
    return re.sub(r"(lead|time|life|left|review|cover) ?(?:in ?)?(?=hours|days|weeks|months)", r"\1 ", words(name))


def time_unit_in(text: str) -> str | None:
    """The unit of time that a name such as `Lead time (wks)` gives."""
    parted = with_unit_apart(text)
    return next((unit for unit, spelt in _TIME_WORDS.items() if re.search(rf"\b({spelt})\b", parted)), None)


def other_unit_in(name: str, demand: str) -> str | None:
    """The word by which a column of quantities seems to count something other than the column of demand does."""
    ours, theirs = words(name), words(demand)
    # A weight is no sign of a difference unless the sales name one too.
    found = _CONTAINER.search(ours) or (_MEASURE.search(theirs) and _MEASURE.search(ours))
    return found[0] if found and found[0] not in theirs.split() else None


class Measured(Section):
    """A section with terms that are times or quantities."""

    times: ClassVar[tuple[str, ...]] = ()
    quantities: ClassVar[tuple[str, ...]] = ()

    measured_in: dict[str, str] = Field(default_factory=dict)
    """A term's unit, if its column's name does not give it: `{ lead_time = "days", minimum = "packs" }`."""

    def days_in(self, term: str) -> float | None:
        """The days in one unit of a time, or None if it is in periods."""
        value = getattr(self, term)
        # A column that is called just `h` is more likely holding than hours.
        unit = self.measured_in.get(term) or (time_unit_in(value) if isinstance(value, str) and value[1:] else None)
        return DAYS_IN.get(unit or "periods")

    def in_packs(self, term: str) -> bool:
        return self.measured_in.get(term) == "packs"

    @model_validator(mode="before")
    @classmethod
    def _constants_state_their_unit(cls, values: Any) -> Any:
        """Reads `lead_time = "7 days"` as 7, measured in days."""
        if not isinstance(values, dict) or not isinstance(stated := values.get("measured_in", {}), dict):
            return values
        for term in (*cls.times, *cls.quantities):
            found = re.fullmatch(r"\s*(\d+(?:\.\d+)?)\s*(?:per |a |/)?(\D+)", str(values.get(term)))
            if found and (unit := cls._unit(term, found[2])):
                stated = stated | {term: unit}
                values = values | {term: float(found[1]), "measured_in": stated}
        return values | {"measured_in": {k: cls._unit(k, str(v)) or v for k, v in stated.items()}} if stated else values

    @classmethod
    def _unit(cls, term: str, written: str) -> str | None:
        if term in cls.times:
            return time_unit_in(written) if TIME_WORD.fullmatch(words(written)) else None
        return next((unit for unit in QUANTITY_UNITS if words(written) in (unit, unit[:-1])), None)

    @model_validator(mode="after")
    def _units_suit_their_terms(self) -> Self:
        for term, unit in self.measured_in.items():
            if term not in (terms := (*self.times, *self.quantities)):
                raise ValueError(f"measured_in names {term!r}, which has no unit. {suggest(term, terms)}")
            if unit not in (units := TIME_UNITS if term in self.times else QUANTITY_UNITS):
                raise ValueError(f"{term} cannot be measured in {unit!r}. {suggest(unit, units)}")
        return self
