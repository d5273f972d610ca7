"""Revenue and margin, and what a price does to them. The shop's true elasticity is -1.73."""

import duckdb
import numpy as np
import polars as pl
import pytest

import csrl_duck
from tests.planning.shop import CHEAP, ITEMS, config, day, run, sales
from tests.seasons.test_spillovers import range_of_brands, stored

MARGINS = {"over": None, "under": None, "price": 3, "unit_cost": 2}
CUTS = {
    "all": {"set": {"price": "price * 0.9"}},
    "some": {"set": {"price": "price * 0.8"}, "where": f"sku = 'tea0' and day between '{day(2)}' and '{day(4)}'"},
    "steep": {"set": {"price": "price * 3"}},
}
BUDGET = """
    select month, group_name as category, sum(revenue) as revenue, sum(margin) as margin
    from csrl.group_forecasts join csrl.dates using (date)
    where grouping = 'category'
    group by all order by all
"""


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    folder = tmp_path_factory.mktemp("money")
    sections = {"costs": MARGINS, "forecast": {"groups": ["category"]}, "scenarios": CUTS}
    csrl_duck.run(config(folder, database=str(folder / "results.duckdb"), **sections))
    with duckdb.connect(folder / "results.duckdb", read_only=True) as connection:
        connection.register("sold", pl.read_parquet(folder / "sales.parquet").rename({"day": "date"}))
        yield connection


def columns(db, query):
    found = np.array(db.sql(query).fetchall(), float).T
    assert found.size
    return found


def test_forecasts_and_actuals_have_the_revenue_and_margin_of_their_own_price(db):
    for table, units in (("forecasts", "expected"), ("actuals", "demand")):
        query = f"select {units}, sold.price, revenue, margin from csrl.{table} join sold using (sku, date)"
        demand, price, revenue, margin = columns(db, query)
        assert revenue == pytest.approx(demand * price) and margin == pytest.approx(demand * (price - 2))


def test_a_budget_by_month_and_category_is_one_query(db):
    by_hand = """
        select sum(expected * sold.price), sum(expected * (sold.price - 2))
        from csrl.forecasts join sold using (sku, date)
        group by date_trunc('month', date), sku[:3] order by sku[:3]
    """
    assert columns(db, f"select revenue, margin from ({BUDGET})") == pytest.approx(columns(db, by_hand))


def test_the_revenue_of_a_group_has_a_band(db):
    low, revenue, high = columns(db, "select revenue_low, revenue, revenue_high from csrl.group_forecasts")
    assert (low < revenue).all() and (revenue < high).all()
    # Prices differ by a tenth at most, so the band is about as wide as that of the units.
    [ratio] = columns(db, "select (revenue_high - revenue_low) / price / (high - low) from csrl.group_forecasts")
    assert ratio == pytest.approx(1, abs=0.1)


def test_elasticities_are_those_of_the_shop(db):
    own, rivals = columns(db, "select own, rivals from csrl.elasticities")
    assert own == pytest.approx([-1.73] * len(ITEMS), abs=0.25) and (rivals < 0.2).all()


def test_the_quantity_of_a_period_follows_that_periods_margin(db):
    query = """
        select quantity, csrl.best_quantity(quantiles, true, 2, sold.price - 2),
            csrl.best_quantity(quantiles, true, 2, 1)
        from csrl.forecasts join csrl.distributions using (sku, date) join sold using (sku, date)
    """
    quantity, at_its_margin, at_the_usual = columns(db, query)
    assert (quantity == at_its_margin).all() and (quantity != at_the_usual).any()
    assert db.sql("from csrl.what_if() where quantity <> quantity_today").fetchall() == []


def assert_agrees(db, scenario, arguments, rel=1e-4):
    measures = "expected, price, revenue, quantity"
    ours = db.sql(f"select sku, date, {measures} from csrl.what_if_price({arguments})").pl()
    theirs = db.sql(f"select sku, date, {measures} from csrl.scenarios where scenario = '{scenario}'").pl()
    both = theirs.join(ours, on=["sku", "date"])
    assert len(both) == len(theirs) > 0
    for name in ("expected", "price", "revenue"):
        assert both[f"{name}_right"].to_numpy() == pytest.approx(both[name].to_numpy(), rel=rel)
    assert both["quantity_right"].to_numpy() == pytest.approx(both["quantity"].to_numpy(), rel=rel, abs=1)


def test_a_price_what_if_agrees_with_a_scenario(db):
    assert_agrees(db, "all", "factor := 0.9")
    assert_agrees(db, "steep", "factor := 3")
    assert_agrees(
        db, "some", f"factor := 0.8, item_keys := ['tea0'], first_date := '{day(2)}', last_date := '{day(4)}'"
    )
    [lift] = columns(db, "select expected / expected_today from csrl.what_if_price(factor := 0.9)")
    assert lift == pytest.approx(0.9**-1.73, rel=0.04)


def test_at_todays_prices_the_what_if_is_the_forecast(db):
    for name in ("price", "expected", "quantity", "revenue", "margin"):
        tried, today = columns(db, f"select {name}, {name}_today from csrl.what_if_price(factor := 1)")
        assert tried == pytest.approx(today, rel=1e-5)


@pytest.mark.parametrize("factor", ["0", "-1", "'inf'", "'nan'"])
def test_a_factor_must_be_above_nothing(db, factor):
    with pytest.raises(duckdb.Error, match="must be a number above 0"):
        db.sql(f"from csrl.what_if_price(factor := {factor})").fetchall()


def test_with_rivals_too_the_what_if_agrees_with_a_scenario(tmp_path):
    tables = range_of_brands(np.random.default_rng(0), -2.5, 1.5)
    cuts = {"all": CUTS["all"], "one": {"set": {"price": "price * 0.8"}, "where": "sku = '0 juice 0'"}}
    sections = {
        "sales": {"known": "price", "price": "price"},
        "items": {"source": "items", "attributes": ["store", "kind", "brand"]},
        "forecast": {"horizon": 4, "frequency": "week"},
    }
    with stored(tmp_path, tables, sections, scenarios=cuts) as db:
        assert_agrees(db, "all", "factor := 0.9")
        assert_agrees(db, "one", "factor := 0.8, item_keys := ['0 juice 0']")
        own, rivals = columns(db, "select avg(own), avg(rivals) from csrl.elasticities")
        assert (own[0], rivals[0]) == pytest.approx((-2.5, 1.5), rel=0.2)


def test_prices_need_no_plan(tmp_path):
    """The usual promotions are then expected, and a change of price moves them all."""
    rows = [row for row in sales() if row["units"] is not None]
    sections = {
        "sales": {"known": ["price"]},
        "scenarios": {"all": CUTS["all"]},
        "stock": {"on_hand": 0, "lead_time": 2},
    }
    results = run(tmp_path, rows, database=str(tmp_path / "results.duckdb"), **sections)
    units, revenue = (sum(row["units"] * row["price"] ** power for row in rows) for power in (0, 1))
    assert results.forecasts["price"].mean() == pytest.approx(revenue / units, rel=0.01)
    assert results.forecasts["expected"].mean() == pytest.approx(units / len(rows), rel=0.1)
    assert not [finding for finding in results.checks.filter(severity="warning")["finding"] if "known" in finding]
    with duckdb.connect(tmp_path / "results.duckdb") as db:
        assert_agrees(db, "all", "factor := 0.9", rel=1e-3)


def test_an_order_during_a_promotion_uses_that_days_margin(tmp_path):
    def ordered(price, costs):
        rows = [row | {"price": price if row["day"] > day(0) else 3.0} for row in sales()]
        stock = {"on_hand": 0, "lead_time": 0, "review": 3}
        return run(tmp_path, rows, costs=costs, stock=stock, model=CHEAP).orders.sort("sku")

    usual, promoted, told = ordered(3, MARGINS), ordered(2.4, MARGINS), ordered(2.4, {"over": 2, "under": 0.4})
    assert promoted["under_cost"].to_list() == pytest.approx([0.4] * len(ITEMS))
    assert promoted["order_quantity"].to_list() == told["order_quantity"].to_list()
    assert (promoted["order_quantity"] < usual["order_quantity"]).all()


def test_a_loss_leader_is_still_stocked(tmp_path):
    rows = [row | {"price": 1.8 if row["day"] > day(0) else 3.0} for row in sales()]
    forecasts = run(tmp_path, rows, costs=MARGINS, model=CHEAP).forecasts
    assert (forecasts["period_under_cost"] == 0.25).all() and (forecasts["margin"] < 0).all()
    assert (forecasts["quantity"] > 50).all()


def test_a_backtest_charges_each_period_its_own_margin(tmp_path):
    costs = csrl_duck.backtest(config(tmp_path, costs=MARGINS, model=CHEAP), origins=1).costs
    costs = costs.join(pl.DataFrame(sales()), left_on=["sku", "date"], right_on=["sku", "day"])
    lost = (costs["actual"] - costs["quantity"]).clip(0) * (costs["price"] - 2)
    assert lost.sum() > 0 and costs["shortage_cost"].to_list() == pytest.approx(lost.to_list())


def test_prices_in_other_units_give_revenue_but_no_margin(tmp_path):
    results = run(tmp_path, [row | {"price": row["price"] * 100} for row in sales()], costs=MARGINS, model=CHEAP)
    assert "Items whose selling price is far from costs.price" in results.checks["finding"]
    assert results.forecasts["revenue"].min() > 1000
    assert results.forecasts.select("margin", "period_under_cost").count().row(0) == (0, 0)


def test_a_price_in_the_costs_is_enough_for_revenue(tmp_path):
    sections = {"sales": {"price": None}, "costs": MARGINS, "model": CHEAP}
    results = run(tmp_path, database=str(tmp_path / "results.duckdb"), **sections)
    assert results.totals["revenue"].to_list() == pytest.approx((3 * results.totals["expected"]).to_list(), rel=0.01)
    with duckdb.connect(tmp_path / "results.duckdb") as db, pytest.raises(duckdb.Error, match=r"Set sales\.price"):
        db.sql("from csrl.what_if_price(factor := 0.9)").fetchall()


def test_the_revenue_of_receipts_is_what_was_paid():
    lines = [(day(t), units, price) for t in range(-69, 1) for units, price in ((9, 1.0), (1, 2.0), (-1, 5.0))]
    receipts = pl.DataFrame(lines, ["day", "units", "price"], orient="row")
    named = {"item_col": [], "date_col": "day", "demand_col": "units", "price_col": "price", "sum_rows": True}
    for frequency in ("day", "week"):
        actuals = csrl_duck.run(receipts, **named, horizon=1, frequency=frequency, **CHEAP).actuals
        assert actuals["price"].to_list() == pytest.approx([1.1] * len(actuals))


@pytest.mark.parametrize("last", [0, 7], ids=["unplanned", "planned"])
def test_a_week_fetches_what_its_units_do_and_not_its_mean_price(last):
    days = [
        (day(t), None if t > 0 else 40 if t % 7 == 6 else 10, 7.0 if t % 7 == 6 else 10.0)
        for t in range(-195, last + 1)
    ]
    named = {"item_col": [], "date_col": "day", "demand_col": "units", "price_col": "price", "frequency": "week"}
    rows = pl.DataFrame(days, ["day", "units", "price"], orient="row")
    assert csrl_duck.run(rows, **named, horizon=1, **CHEAP).forecasts["revenue"][0] == pytest.approx(880, rel=0.001)


def test_a_price_of_nothing_is_not_passed_over_in_silence(tmp_path):
    rows = [row | {"price": 0.0} if (row["sku"], row["day"]) == ("tea0", day(2)) else row for row in sales()]
    assert "Items with a planned price of 0" in run(tmp_path, rows, model=CHEAP).checks["finding"]
    with pytest.raises(csrl_duck.InputError, match="a price must be above 0"):
        run(tmp_path, model=CHEAP, scenarios={"free": {"set": {"price": 0}}})
