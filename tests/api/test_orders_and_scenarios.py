"""The functions that give what the nightly job's [stock] and [scenarios] do."""

import duckdb
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import csrl_duck
from csrl_duck.api.mistakes import refuse_unknown_arguments
from csrl_duck.errors import InputError
from tests.api.shop import COLUMNS, QUICK

KEYS = "item_col := ['store', 'sku']"


def as_the_job(db, **sections):
    sales = {"source": db.table("sales").pl(), "item": ["store", "sku"], "date": "day", "demand": "units"}
    base = {"sales": sales | sections.pop("sales", {}), "costs": {"over": 1, "under": 4}, "forecast": {"horizon": 3}}
    return csrl_duck.run(base | sections)


def assert_same(ours, theirs):
    assert len(theirs) > 0
    assert_frame_equal(ours.drop("origin"), theirs, check_dtypes=False, check_row_order=False)


def test_orders_are_those_of_the_job(db):
    db.execute("""
        create table shelves as
        select distinct store, sku, sku - 5 as on_hand, 'mill' as supplier, 2 as unit_cost from sales;
        create table coming as select 'north' as store, 7 as sku, 6 as quantity, date '2024-04-11' as due;
        create table terms as select 'mill' as supplier, 2 as lead_time
    """)
    tables = "stock := 'shelves', open_orders := 'coming', suppliers := 'terms'"
    ours = db.sql(f"from csrl_orders('sales', {KEYS}, {QUICK}, {tables}, pack_size := 6, budget := 150)").pl()
    theirs = as_the_job(
        db,
        model={"method": "recent_quantile"},
        stock={"source": db.table("shelves").pl(), "on_hand": "on_hand", "pack_size": 6, "budget": 150},
        open_orders={"source": db.table("coming").pl()},
        suppliers={"source": db.table("terms").pl()},
    )
    assert_same(ours, theirs.orders)
    assert ours["order_quantity"].sum() == 72 and set(ours["lead_time"]) == {2} and ours["on_order"].sum() == 6


def test_a_network_is_ordered_for(db):
    db.execute("""
        create table places as
        from (values ('depot', null), ('north', 'depot'), ('south', 'depot')) places(store, supplied_by);
        create table shelves as select store, sku, if(store = 'depot', 5, 0) as on_hand from places, items
    """)
    orders = db.sql(
        f"from csrl_orders('sales', {KEYS}, {QUICK}, stock := 'shelves', network := 'places', lead_time := 1)"
    ).pl()
    assert orders.filter(supplied_by="depot").group_by("sku").agg(pl.sum("order_quantity"))[
        "order_quantity"
    ].to_list() == [5, 5]
    assert (orders.filter(store="depot")["order_quantity"] > 0).all()


def test_scenarios_are_those_of_the_job(db):
    db.execute("create or replace table sales as select * exclude (promo), 5 - promo as price from sales")
    cut = {"cut": {"set": {"price": "4"}, "where": "sku = 7"}}
    arguments = f"{KEYS}, {COLUMNS}, over_cost := 1, under_cost := 4, price_col := 'price', scenarios := {cut}"
    ours = db.sql(f"from csrl_scenarios('sales', {arguments})").pl()
    assert_same(ours, as_the_job(db, sales={"known": "price", "price": "price"}, scenarios=cut).scenarios)
    assert ours.filter(sku=7)["revenue"].to_list() == pytest.approx([4 * 13] * 6, rel=0.15)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("csrl_orders('sales', {})", "stock is required"),
        ("csrl_orders('sales', {}, lead_time := 2)", "on_hand is required"),
        ("csrl_orders('sales', {}, stock := 'items')", "no column 'on_hand'"),
        ("csrl_orders('sales', {}, stock := 7)", "stock must be the name of a table"),
        ("csrl_scenarios('sales', {})", "scenarios is required"),
        ("csrl_forecast('sales', {}, price_col := 'prize')", "no column 'prize'"),
    ],
)
def test_what_is_lacking_is_named(db, call, message):
    with pytest.raises(duckdb.InvalidInputException, match=message):
        db.sql("from " + call.format(f"{KEYS}, {QUICK}")).fetchall()


def test_a_mistyped_argument_gets_the_nearest_or_the_common_ones():
    with pytest.raises(InputError, match="Did you mean 'model_table'"):
        refuse_unknown_arguments("from csrl_forecast('sales', modeltable := 'm')")
    for mistake in (
        lambda: refuse_unknown_arguments("from csrl_forecast('s', zzz := 1)"),
        lambda: csrl_duck.run("s", zzz=1),
    ):
        with pytest.raises(InputError, match="The common ones are item_col, date_col") as caught:
            mistake()
        assert "icpf" not in str(caught.value) and len(str(caught.value)) < 300
