"""The sections that say how goods flow: from place to place, and from components into kits."""

from csrl_duck.config.stock import REVIEW, Deliveries
from csrl_duck.config.table import OptionalColumn, Required


class Network(Required, Deliveries):
    place: str | None = None
    """The key of the sales that names a place, and its column here; by default the one key that this table has."""
    supplied_by: str = "supplied_by"
    """The column with the place that supplies it. A place with none buys from suppliers, and need have no sales."""
    review: float | str | None = None
    """The time from one transfer to the next, in place of the stock's."""

    allowed = Deliveries.allowed | {"review": REVIEW}
    times = (*Deliveries.times, "review")

    def optional_columns(self) -> dict[str, OptionalColumn]:
        return super().optional_columns() | {"review": OptionalColumn()}


class Kits(Required):
    kit: str = "kit"
    """The column with what is sold."""
    component: str = "component"
    """The column with what it is made of, which may be a kit too."""
    quantity: str | None = None
    """The column with the component's units in one kit; 1 if there is none."""
    key: str | None = None
    """The key of the sales that has these names; by default the one with most of the kits."""

    def optional_columns(self) -> dict[str, OptionalColumn]:
        return {"quantity": OptionalColumn(r"\b(qty|quantity|units|amount|count|per)\b")}
