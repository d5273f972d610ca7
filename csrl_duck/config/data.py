"""The sections that describe the user's data."""

from pydantic import Field

from csrl_duck.config.section import Names, Section
from csrl_duck.config.source import Source
from csrl_duck.panel import Frequency


class Sales(Source):
    item: Names
    date: str
    demand: str
    known: Names = ()
    past: Names = ()
    available: str | None = None


class Items(Source):
    attributes: Names = ()
    cluster: str | None = None


class Costs(Source):
    over: float | str | None = None
    under: float | str | None = None


class Forecast(Section):
    frequency: Frequency | None = None
    horizon: int = Field(ge=1)


class Data(Section):
    """The sections above, under their names in csrl.toml."""

    sales: Sales
    items: Items = Items()
    costs: Costs
    forecast: Forecast
