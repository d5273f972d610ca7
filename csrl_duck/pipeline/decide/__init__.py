"""From demand distributions and the user's stock to each item's order."""

from dataclasses import dataclass
from functools import partial

from csrl_duck.config import Config
from csrl_duck.config.stock import Stock
from csrl_duck.decisions.baskets import settle_orders
from csrl_duck.decisions.groups import USUAL_GROUP_CORRELATION
from csrl_duck.decisions.ordering import offer_orders
from csrl_duck.decisions.outlook import project_stock
from csrl_duck.decisions.plan import plan_orders
from csrl_duck.decisions.transfers import plan_transfers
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
    expected_waste double, stockout_chance double, early_stockout_chance double, lateness_cost double
)[], periods struct(
    item integer, t integer, arrivals double, expected_stock double, expected_waste double, stockout_chance double
)[], options struct(
    item integer, order_quantity double, expected_overstock_cost double, expected_shortage_cost double,
    stockout_chance double
)[]"""
_TRANSFERS = """transfers struct(item integer, policy integer, packs bigint, own_packs bigint, ideal_quantity double)[],
downstream struct(item integer, policy integer, t integer, orders double[], penalty double[], review integer)[]"""
# The grouping of one product's places. It has no name, since it is not shown.
_BY_PRODUCT = ""
# What the numerics read of each item.
_OF_ITEMS = ("lots", "sellers", "distributions", "kit_distributions", "item_delays", "downstream")
_PLAN = Function("plan_orders", plan_orders, "planned struct(item integer, placed integer, packs bigint)[]")
_SETTLE = Function("settle_orders", settle_orders, "settled struct(item integer, packs bigint)[]")
_FINDINGS: Kinds = {
    "supplier_wait": ("info", "Items whose order waits", "It is not worth the supplier's minimum or order cost yet."),
    "shortage": (
        "info",
        "Items that get less than they want",
        "Their source is short, and each pack went where it saves most.",
    ),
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
    """Those that are bought, as are the `items`."""
    transferred: float
    withheld: float
    without_stock: int
    """Items that got no order because the stock table has no figure for them."""


def decide(forecast: Forecast, stock: Stock) -> Orders:
    """The shelves and the terms are the panel's `lots`, `stock` and `schedule`. `stock` has those of the whole shop."""
    work, settings = forecast.tables.schema("orders").about(stock), forecast.model.spec.settings
    work.progress.step("Working out orders")
    work.create("decide/policies")
    describe_shelves(work)
    choose_orders(work, forecast, stock)
    projecting = Function("project_stock", partial(project_stock, loss_of(settings, settings.scoring)), _OUTLOOKS)
    run_in_batches(
        work, Step("decide/stock_outlooks", projecting), keep=["stock_outlooks"], title="Projecting the stock"
    )
    tables = ("stock_projection", "orders", "purchase_orders", "order_options", "positions", "later_orders")
    run(work, *(f"decide/{table}" for table in tables), from_log=work.has("logged_orders"))
    run_in_batches(work, Step("decide/later_quantities", _PLAN), keep=["later_quantities"], effort=0.5)
    run(work, "decide/planned_orders", "decide/expected_supply")
    run(
        work,
        "decide/transfers" if forecast.panel.config.network else None,
        "decide/lead_times" if work.has("delay_profiles") else None,
    )
    if work.has("earlier_positions"):
        _explain_changes(work, forecast)
    note_kinds(work, "order_doubts", _FINDINGS)
    return Orders(work, *work.rows("decide/order_totals")[0])


def describe_shelves(work: Workspace) -> None:
    """Leaves the demand and costs of each shelf, which do not depend on what is on it."""
    run(work, "decide/paces", "decide/shelves", "decide/sellers", "decide/kit_distributions")


def choose_orders(work: Workspace, forecast: Forecast, stock: Stock) -> None:
    """Leaves `order_choices`: an order for each item and each of the `policies`."""
    config = forecast.panel.config
    work.create("decide/order_terms", years_ahead=YEARS_AHEAD, common_share=_common_share(work, config))
    work.create("decide/downstream", planned=False)
    if config.network:
        _plan_transfers(work, forecast)
    _offer(work, forecast, with_transfers=False)
    run(
        work,
        Step("decide/supplier_orders", _SETTLE),
        Step("decide/budget_orders", _SETTLE) if stock.budget is not None else None,
        "decide/order_choices",
    )


def _common_share(work: Workspace, config: Config) -> float:
    """Of the variance of items whose demand is added up: one product's at several places, or else any."""
    is_added_up = config.network or config.kits
    learnt: dict[str, float] = dict(work.table("group_correlations").fetchall() if is_added_up else ())
    return learnt.get(_BY_PRODUCT, learnt.get("total", USUAL_GROUP_CORRELATION))


def _plan_transfers(work: Workspace, forecast: Forecast) -> None:
    """Leaves `network_plans` and `downstream`. A batch holds whole networks, so each table gets their `family`."""
    planning = Function("plan_transfers", partial(plan_transfers, loss_of(forecast.model.spec.settings)), _TRANSFERS)
    with work.schema("families") as families:
        for table in _OF_ITEMS:
            families.store(
                table, f"select family, own.* from {work.located(table)} as own join supply_lines using (item)"
            )
        step = Step("decide/network_plans", planning)
        run_in_batches(families, step, keep=["network_plans"], title="Planning transfers", sizes="decide/family_sizes")
        work.store("network_plans", f"from {families.located('network_plans')}")
    work.create("decide/downstream", planned=True)


def _offer(work: Workspace, forecast: Forecast, with_transfers: bool) -> None:
    offering = Function("offer_orders", partial(offer_orders, loss_of(forecast.model.spec.settings)), _OFFERS)
    run_in_batches(work, Step("decide/order_offers", offering), keep=["order_offers"], with_transfers=with_transfers)


def _explain_changes(work: Workspace, forecast: Forecast) -> None:
    """Leaves `order_changes`, from orders for shelves that lie between the previous run's and this one's."""
    with work.schema("halfway") as halfway:
        run(halfway, "decide/changed_positions", "decide/halfway_positions")
        halfway.create("decide/halfway_terms", "order_terms")
        halfway.store("lots", "select item, policy, unnest(lots, recursive := true) from halfway_positions")
        halfway.create("decide/halfway_downstream", "downstream")
        _offer(halfway, forecast, with_transfers=True)
        halfway.append("decide/order_changes", into=work)
