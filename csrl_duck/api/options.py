"""The keyword arguments of the Python functions, for editors, type checkers and docs/functions.md.

One without a docstring means the same as the config key that it stands for.
"""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any, TypedDict

from csrl_duck.api.requests import Source
from csrl_duck.config.model import Clustering, Learner, Loss, Method, Selector
from csrl_duck.frequency import Frequency


class Options(TypedDict, total=False):
    item_col: str | Sequence[str]
    date_col: str
    demand_col: str
    horizon: int
    """How many periods to forecast. `csrl_anomalies` does not need it."""
    over_cost: float | str
    """The cost of one unit too many: a number, or a column of `costs`. With no costs at all, both are 0.5."""
    under_cost: float | str
    """The cost of one unit too few: a number, or a column of `costs`."""
    service_level: float | str
    costs: Source
    """A table of costs by item, which may be the sales. By default its columns are `over_cost` and `under_cost`."""
    list_price: float | str
    """In place of those costs: the usual selling price, as a number or a column of `costs`. It needs `unit_cost`."""
    unit_cost: float | str
    salvage: float | str
    holding_cost: float | str
    price_col: str
    """The column of selling prices, which gives revenue and elasticities. It becomes one of `known_cols`."""
    known_cols: str | Sequence[str]
    past_cols: str | Sequence[str]
    available_col: str
    sum_rows: bool
    """True if rows that share an item and a date add up, as the lines of receipts do. Otherwise they are an error."""
    items: Source
    """A table with a row for each item."""
    attribute_cols: str | Sequence[str]
    """The columns of `items` that describe an item, text or numeric."""
    frequency: Frequency
    week_start: str
    country: str
    timezone: str
    """The zone in whose days a `TIMESTAMPTZ` is counted. It is UTC by default, whatever the session's."""
    time_col: str
    parts: str | Sequence[str]
    """`'hour'`, which is the default of `csrl_part_forecasts`; or the times at which the parts of a day start."""
    model_table: Source
    """What `csrl_train` returned, or `csrl.model`. Nothing is fitted, and its arguments need not be given again."""
    stock: Source
    """A table of what is on the shelves. Columns such as `lead_time` and `supplier` are taken by their names."""
    on_hand: float | str
    """Units in stock: a number, or a column of `stock`, which by default is `on_hand`."""
    lead_time: float | str
    review: float | str
    pack_size: float | str
    shelf_life: float | str
    budget: float
    open_orders: Source
    """A table with the columns of [`[open_orders]`](config.md#open_orders)."""
    suppliers: Source
    """A table with the columns of [`[suppliers]`](config.md#suppliers)."""
    receipts: Source
    """A table with the columns of [`[receipts]`](config.md#receipts)."""
    network: Source
    """A table with the columns of [`[network]`](config.md#network)."""
    kits: Source
    """A table with the columns of [`[kits]`](config.md#kits)."""
    scenarios: Mapping[str, Any]
    """The section [`[scenarios]`](config.md#scenarios), such as `{'cut': {'set': {'price': 'price * 0.9'}}}`."""
    method: Method
    learner: Learner
    loss: Loss
    selector: Selector
    clustering: Clustering
    cost_handling: str
    score: Loss
    s: float
    t: float
    delta: float
    shadows: str
    trees: int
    rounds: int
    clusters: int
    icpf_scope: str
    icpf_ties: str
    alpha: float
    gamma: float
    candidates: int
    anchors: int
    draws: int
    members: int
    combine: str
    pretrained: bool | str
    min_history: int
    seed: int
    origins: int
    spacing: int
    confidence_level: float
    """The share of demand between `low` and `high`: 0.8 by default, and at most 0.998. A stored band is always 80%."""
    as_of: date | str | None
    """Forecast as if this were the last day of data."""
    settings: Mapping[str, Any]
    """Any other sections of the config. In SQL it is a struct, in which a `source` names a table."""
    workers: int | None
    """Cores to use; all by default."""
    store: bool
    """False returns the results of a config without storing or publishing them."""
