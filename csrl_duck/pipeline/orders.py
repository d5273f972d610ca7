"""From demand distributions and the user's stock to each item's order."""

from functools import partial
from typing import NamedTuple

from csrl_duck.config.stock import Stock
from csrl_duck.cost import Cost
from csrl_duck.decisions.baskets import settle_orders
from csrl_duck.decisions.ordering import offer_orders
from csrl_duck.decisions.outlook import project_stock
from csrl_duck.engine.steps import Batched, Step, Udf, run
from csrl_duck.engine.workspace import Workspace
from csrl_duck.pipeline.findings import Kinds, note_kinds
from csrl_duck.pipeline.stock import YEARS_AHEAD


def _loss(work: Workspace, which: str) -> Cost:
    model = work.context["model"]
    return Cost(1, 1, getattr(model, which), model.s, model.t, model.delta)


_OFFER = Udf(
    "offer_orders",
    lambda work: partial(offer_orders, _loss(work, "loss")),
    "offers struct(item integer, policy integer, packs bigint, cost double, best boolean, ideal_quantity double)[]",
)
_SETTLE = Udf("settle_orders", lambda work: settle_orders, "settled struct(item integer, packs bigint)[]")
_PROJECT = Udf(
    "project_stock",
    lambda work: partial(project_stock, _loss(work, "scoring")),
    """outlooks struct(
        item integer, stock_on_arrival double, expected_overstock_cost double, expected_shortage_cost double,
        expected_waste double, stockout_chance double, early_stockout_chance double
    )[], periods struct(
        item integer, t integer, arrivals double, expected_stock double, expected_waste double, stockout_chance double
    )[]""",
)
CHOOSING = (
    Step("orders/order_terms"),
    Batched((Step("orders/order_offers", udf=_OFFER),)),
    Step("orders/supplier_orders", when="supplier_terms", udf=_SETTLE),
    Step("orders/budget_orders", when="budgeted", udf=_SETTLE),
    Step("orders/order_choices"),
)
STEPS = (
    Step("orders/policies", "Working out orders"),
    *CHOOSING,
    Batched((Step("orders/stock_outlooks", udf=_PROJECT),), "Projecting the stock"),
    Step("orders/stock_projection"),
    Step("orders/orders"),
    Step("orders/purchase_orders"),
)

_FINDINGS: Kinds = {
    "supplier_wait": ("info", "Items whose order waits", "It is not worth the supplier's minimum or order cost yet."),
    "budget": ("warning", "Items whose order the budget changed", "The money went where it saves most."),
    "too_perishable": ("info", "Items of which a pack would mostly go to waste", "No order."),
    "too_large": (
        "warning",
        "Items left to run out, since a pack or the minimum costs more than it saves",
        "No order. If leftovers keep, state the costs with costs.holding; to stock them anyway, with a service_level.",
    ),
}


class Ordered(NamedTuple):
    items: int
    units: float
    without_stock: int
    """Items that got no order because the stock table has no figure for them."""


def build_orders(work: Workspace, stock: Stock) -> Ordered:
    """Needs what `stage_for_orders` and `forecast` leave."""
    work = for_ordering(work, stock).given(simulating=False)
    run(work, STEPS)
    note_kinds(work, "order_doubts", _FINDINGS)
    return Ordered(*work.rows("orders/order_totals")[0])


def for_ordering(work: Workspace, stock: Stock) -> Workspace:
    """The workspace with the values that `CHOOSING` reads."""
    bound = work.db.execute("from stock where minimum_value + order_cost > 0 limit 1").fetchall()
    return work.given(
        backorders=stock.backorders,
        budget=stock.budget,
        budgeted=stock.budget is not None,
        supplier_terms=bool(bound),
        years_ahead=YEARS_AHEAD,
    )
