"""From demand distributions and the user's stock to each item's order."""

from dataclasses import dataclass
from functools import partial

from csrl_duck.config.stock import Stock
from csrl_duck.decisions.baskets import settle_orders
from csrl_duck.decisions.ordering import offer_orders
from csrl_duck.decisions.outlook import project_stock
from csrl_duck.decisions.plan import plan_orders
from csrl_duck.engine.batches import run_in_batches
from csrl_duck.engine.steps import Step, run
from csrl_duck.engine.udfs import Function
from csrl_duck.engine.workspace import Workspace
from csrl_duck.models.ensemble import loss_of
from csrl_duck.pipeline.findings import Kinds, note_kinds
from csrl_duck.pipeline.predict import Forecast
from csrl_duck.pipeline.stage.stock import YEARS_AHEAD

_OFFERS = (
    "offers struct(item integer, policy integer, packs bigint, cost double, best boolean, ideal_quantity double)[]"
)
_OUTLOOKS = """outlooks struct(
    item integer, stock_on_arrival double, expected_overstock_cost double, expected_shortage_cost double,
    expected_waste double, stockout_chance double, early_stockout_chance double
)[], periods struct(
    item integer, t integer, arrivals double, expected_stock double, expected_waste double, stockout_chance double
)[], options struct(
    item integer, order_quantity double, expected_overstock_cost double, expected_shortage_cost double,
    stockout_chance double
)[]"""
_PLAN = Function("plan_orders", plan_orders, "planned struct(item integer, placed integer, packs bigint)[]")
_SETTLE = Function("settle_orders", settle_orders, "settled struct(item integer, packs bigint)[]")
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


@dataclass(frozen=True)
class Orders:
    """`tables` has `orders`, `purchase_orders`, `planned_orders`, `order_options` and `stock_projection`."""

    tables: Workspace
    items: int
    units: float
    without_stock: int
    """Items that got no order because the stock table has no figure for them."""


def decide(forecast: Forecast, stock: Stock) -> Orders:
    """The shelves and the terms are the panel's `lots`, `stock` and `schedule`. `stock` has those of the whole shop."""
    work, settings = forecast.tables.schema("orders").about(stock), forecast.model.spec.settings
    work.progress.step("Working out orders")
    work.create("decide/policies")
    choose_orders(work, forecast, stock)
    projecting = Function("project_stock", partial(project_stock, loss_of(settings, settings.scoring)), _OUTLOOKS)
    run_in_batches(
        work, Step("decide/stock_outlooks", projecting), keep=["stock_outlooks"], title="Projecting the stock"
    )
    tables = ("stock_projection", "orders", "purchase_orders", "order_options", "positions", "later_orders")
    run(work, *(f"decide/{table}" for table in tables), from_log=work.has("logged_orders"))
    run_in_batches(work, Step("decide/later_quantities", _PLAN), keep=["later_quantities"], effort=0.5)
    run(work, "decide/planned_orders", "decide/expected_supply")
    if work.has("earlier_positions"):
        _explain_changes(work, forecast)
    note_kinds(work, "order_doubts", _FINDINGS)
    return Orders(work, *work.rows("decide/order_totals")[0])


def choose_orders(work: Workspace, forecast: Forecast, stock: Stock) -> None:
    """Leaves `order_choices`: an order for each item and each of the `policies`."""
    work.create("decide/order_terms", years_ahead=YEARS_AHEAD)
    _offer(work, forecast)
    run(
        work,
        Step("decide/supplier_orders", _SETTLE),
        Step("decide/budget_orders", _SETTLE) if stock.budget is not None else None,
        "decide/order_choices",
    )


def _offer(work: Workspace, forecast: Forecast) -> None:
    offering = Function("offer_orders", partial(offer_orders, loss_of(forecast.model.spec.settings)), _OFFERS)
    run_in_batches(work, Step("decide/order_offers", offering), keep=["order_offers"])


def _explain_changes(work: Workspace, forecast: Forecast) -> None:
    """Leaves `order_changes`, from orders for shelves that lie between the previous run's and this one's."""
    with work.schema("halfway") as halfway:
        run(halfway, "decide/changed_positions", "decide/halfway_positions")
        halfway.create("decide/halfway_terms", "order_terms")
        halfway.store("lots", "select item, policy, unnest(lots, recursive := true) from halfway_positions")
        _offer(halfway, forecast)
        halfway.append("decide/order_changes", into=work)
