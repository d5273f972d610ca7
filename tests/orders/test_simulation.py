import numpy as np
import pyarrow as pa
import pytest
from pytest import approx
from typer.testing import CliRunner

import csrl_duck
from csrl_duck.cli import app
from csrl_duck.config import load_config
from csrl_duck.errors import InputError
from tests.orders.project import day, project, query, steady_sales

DAYS, REPLAYED = 42, 8
DEMAND = dict(zip("abc", np.random.default_rng(0).poisson([[9], [2], [20]], (3, DAYS)).tolist(), strict=True))
TERMS = {
    "a": {"lead": 2, "review": 3, "pack": 6, "life": None, "low": 25, "high": 50},
    "b": {"lead": 0, "review": 1, "pack": 1, "life": 2, "low": 1, "high": 9},
    "c": {"lead": 1, "review": 2, "pack": 5, "life": 3, "low": 5, "high": 30},
}
HOLDING, MARGIN, UNIT_COST, FEE = 0.1, 3, 7, 0.5


def config_for(demand, backorders=False):
    sales = [{"sku": sku, "day": day(n), "units": units} for sku in demand for n, units in enumerate(demand[sku])]
    stock = pa.Table.from_pylist([{"sku": sku, "supplier": sku} | terms for sku, terms in TERMS.items()])
    terms = {"lead_time": "lead", "review": "review", "pack_size": "pack", "shelf_life": "life"}
    return {
        "sales": {"source": pa.Table.from_pylist(sales), "item": "sku", "date": "day", "demand": "units"},
        "costs": {"price": UNIT_COST + MARGIN, "unit_cost": UNIT_COST, "holding": HOLDING},
        "forecast": {"horizon": 3},
        "model": {"method": "recent_quantile"},
        "stock": {"source": stock, "on_hand": 0, "backorders": backorders, **terms},
        "suppliers": {"order_cost": FEE},
        "simulation": {"periods": REPLAYED, "spacing": 4, "min": "low", "max": "high"},
    }


def shelf_by_hand(sku, policy, placed, backorders, cover=None):
    """Follows every unit. A rule's orders are worked out here, and csrl's are taken as `placed`."""
    terms, demand, first = TERMS[sku], DEMAND[sku], DAYS - REPLAYED
    lead, review, pack, life = terms["lead"], terms["review"], terms["pack"], terms["life"] or 999
    units = [(first, first + life - 1)] * int(np.ceil(np.mean(demand[first - 28 : first]) * min(lead + review, life)))
    owed = 0
    for now in range(first, DAYS):
        recent, position = np.mean(demand[now - 28 : now]), len(units) - owed
        doomed = max(sum(last < now + lead for _, last in units) - recent * lead, 0)
        wanted = {
            "csrl": placed[now - first],
            "cover": (cover or 0) * (lead + review) * recent - position + doomed,
            "own": terms["high"] - position if position <= terms["low"] else 0,
        }[policy]
        order = max(int(np.ceil(wanted / pack - 1e-9)), 0) * pack if (now - first) % review == 0 else 0
        units += [(now + lead, now + lead + life - 1)] * order
        sales = min(sum(arrives <= now for arrives, _ in units), demand[now] + owed)
        short, owed = min(demand[now] + owed - sales, demand[now]), (demand[now] + owed - sales) * backorders
        waste = sum(last == now for _, last in units[sales:])
        units = units[sales + waste :]
        stock = sum(arrives <= now for arrives, _ in units)
        since = now + 1 - first - lead
        charged = owed * (since >= 0 and since % review == 0) if backorders else short
        yield (
            order,
            sales,
            short,
            waste,
            stock,
            HOLDING * stock + UNIT_COST * waste + MARGIN * charged + FEE * (order > 0),
        )


@pytest.fixture(scope="module")
def lost_sales():
    return csrl_duck.simulate(config_for(DEMAND), workers=1)


@pytest.mark.parametrize("backorders", [False, True])
def test_every_period_agrees_with_an_independent_simulator(lost_sales, backorders):
    results = csrl_duck.simulate(config_for(DEMAND, True), workers=2) if backorders else lost_sales
    for summary in results.simulation_summary.iter_rows(named=True):
        periods = []
        for sku in TERMS:
            rows = results.simulation.filter(policy=summary["policy"], sku=sku).sort("date")
            periods += shelf_by_hand(
                sku, summary["policy"], rows["order_quantity"].to_list(), backorders, summary["setting"]
            )
            found = rows.select("order_quantity", "sales", "short", "waste", "stock", "cost").to_numpy()
            assert found == approx(np.array(periods[-REPLAYED:])), (summary["policy"], sku)
        _, _, short, waste, stock, cost = np.sum(periods, axis=0)
        fill_rate = 1 - short / sum(sum(units[-REPLAYED:]) for units in DEMAND.values())
        totals = [summary[name] for name in ("cost", "fill_rate", "mean_stock", "waste")]
        assert totals == approx([cost, fill_rate, stock / REPLAYED, waste])
    assert results.simulation["waste"].sum() > 0 < results.simulation["short"].sum()


def test_the_summary_has_the_saving_and_the_curves_rise(lost_sales):
    cover, ours, own = lost_sales.simulation_summary.sort("policy").iter_rows(named=True)
    for rule in (cover, own):
        assert rule["saving_low"] < rule["saving"] == approx(rule["cost"] - ours["cost"])
        assert rule["saving"] < rule["saving_high"]
    # Over eight days, hindsight can pick a cover that beats any forecast.
    assert own["saving"] > 0
    for policy in ("cover", "service_level"):
        curve = lost_sales.simulation_curve.filter(policy=policy).sort("setting")
        assert curve["mean_stock"].is_sorted() and curve["fill_rate"][0] < curve["fill_rate"][-1]


def test_the_rival_is_the_cover_that_was_best_in_hindsight(lost_sales):
    def cost(cover):
        return sum(period[-1] for sku in TERMS for period in shelf_by_hand(sku, "cover", [0] * REPLAYED, False, cover))

    [rival] = lost_sales.simulation_summary.filter(policy="cover").iter_rows(named=True)
    assert rival["cost"] == approx(cost(rival["setting"]))
    assert rival["cost"] <= 1.02 * min(map(cost, np.arange(0.1, 4, 0.01)))


def test_no_order_sees_later_sales(lost_sales):
    changed = csrl_duck.simulate(config_for({sku: [*units[:-3], 0, 4, 33] for sku, units in DEMAND.items()}), workers=1)

    def orders(results, last):
        rows = results.simulation.select("policy", "sku", "date", "order_quantity").rows()
        # The cover is chosen in hindsight.
        return sorted(row for row in rows if row[2] <= day(last) and row[0] != "cover")

    assert orders(changed, DAYS - 3) == orders(lost_sales, DAYS - 3)
    assert orders(changed, DAYS) != orders(lost_sales, DAYS)


def test_the_first_orders_are_those_of_a_run_on_that_day(lost_sales):
    first, config = DAYS - REPLAYED, config_for(DEMAND)
    rows = lost_sales.simulation.filter(policy="csrl", date=day(first)).sort("sku")
    opening = rows["stock"] + rows["sales"] + rows["waste"] - rows["arrivals"]
    config["stock"] |= {
        "source": config["stock"]["source"].append_column("held", [opening.to_list()]),
        "on_hand": "held",
    }
    orders = csrl_duck.run(config, as_of=day(first - 1), workers=1).orders.sort("sku")
    assert orders["order_quantity"].to_list() == rows["order_quantity"].to_list() != [0, 0, 0]


def test_the_command_stores_its_tables_and_every_policy_keeps_the_terms(tmp_path):
    project(tmp_path, {"sales": steady_sales()})
    (tmp_path / "csrl.toml").write_text("""
        sales = { source = "sales.parquet", item = "sku", date = "day", demand = "units" }
        costs = { price = 5, unit_cost = 2 }
        forecast.horizon = 3
        model.method = "recent_quantile"
        stock = { on_hand = 0, lead_time = 1, budget = 200 }
        suppliers = { order_days = "Mon, Thu", minimum_value = 190 }
        simulation = { periods = 7, cover = 4 }
    """)
    result = CliRunner().invoke(app, ["simulate", str(tmp_path / "csrl.toml"), "--workers", "1"])
    assert "against cover" in result.stdout and "against own" in result.stdout, result.exception
    placed = """
        select dayname(date), 2 * sum(order_quantity)
        from csrl.simulation where order_quantity > 0 group by policy, date
    """
    orders = query(load_config(tmp_path / "csrl.toml"), placed)
    assert len(orders) == 6 and {weekday for weekday, _ in orders} == {"Monday", "Thursday"}
    assert all(190 <= value <= 200 for _, value in orders)


@pytest.mark.parametrize(
    ("section", "message"),
    [
        ({"simulation": {"periods": 40}}, "replaying 40 of the 42 days"),
        ({"simulation": {"min": "high", "max": "low"}}, "min is above max. Correct the rows of a, b, c"),
        ({"simulation": {"min": 3}}, "both `min` and `max`"),
        ({"stock": None, "suppliers": None}, r"needs a \[stock\]"),
    ],
)
def test_what_cannot_be_replayed_is_refused(section, message):
    with pytest.raises(InputError, match=message):
        csrl_duck.simulate(config_for(DEMAND) | section, workers=1)
