"""No column of terms is silently unused, and a time or a quantity has a unit."""

import pytest
from pytest import approx

from csrl_duck.errors import InputError
from tests.orders.project import day, project, query
from tests.orders.shop import DAYS, ordered, selling

WEEKLY = {"forecast": {"horizon": 1}}


@pytest.mark.parametrize("header", ["on_order,lead_time,pack_size", "On Order,LeadTime (days),Pack-Size"])
def test_terms_take_the_columns_of_their_own_names(tmp_path, header):
    run = ordered(tmp_path, selling(10, "ab"), {"stock": f"sku,on_hand,{header},bin\na,50,100,3,12,x\nb,50,0,3,12,y"})
    assert run.quantities == {"a": 0, "b": 48}
    assert run.found("no role") == [("info", "bin")]


def test_what_describes_a_product_may_be_in_the_items_table(tmp_path):
    files = {"stock": "sku,on_hand\na,50", "items": "sku,lead_days,case,supplier,colour\na,3,12,Mill,red"}
    run = ordered(tmp_path, selling(10), files, stock={"pack_size": "case"})
    assert query(run.config, "select supplier, order_quantity from csrl.purchase_orders") == [("Mill", 48)]
    assert run.found("no role") == [("info", "colour")]


def test_an_items_table_takes_its_own_columns_too(tmp_path):
    items = f"sku,Launch date,like,End\na,,,{day(DAYS + 1)}\nb,,,\nnew,{day(DAYS)},b,"
    assert ordered(tmp_path, selling(10, "ab"), {"items": items}).quantities == {"a": 20, "b": 70, "new": 70}


def test_a_suppliers_lead_days_are_its_lead_time(tmp_path):
    files = {"stock": "sku,on_hand,supplier\na,50,Dairy  Co", "suppliers": "supplier,lead_days\nDairy Co,5"}
    assert ordered(tmp_path, selling(10), files).quantities == {"a": 70}


@pytest.mark.parametrize(
    ("section", "columns", "key"),
    [
        ("stock", "lead_tiem", "lead_time"),
        ("stock", "Supplier lead time", "lead_time"),
        ("stock", "lead_days,lead_weeks", "lead_time"),
        ("stock", "qty_on_order", "on_order"),
        ("stock", "Qty. on Purch. Order", "on_order"),
        ("stock", "Units/Case", "pack_size"),
        ("stock", "case_size", "pack_size"),
        ("stock", "MOQ", "minimum"),
        ("stock", "minimum,maximum", "minimum"),
        ("stock", "best_before", "expires"),
        ("suppliers", "delivery_time", "lead_time"),
        ("suppliers", "delivery_days", "lead_time"),
        ("suppliers", "min_order_value", "minimum_value"),
    ],
)
def test_a_column_that_may_be_a_term_is_questioned_until_it_is_named_or_ignored(tmp_path, section, columns, key):
    files = {"stock": "sku,on_hand,supplier\na,50,s", "suppliers": "supplier,order_cost\ns,0"}
    header, row = files[section].split("\n")
    files[section] = f"{header},{columns}\n{row}{',9' * len(names := columns.split(','))}"
    with pytest.raises(InputError, match=f'write {key} = "{names[0]}"'):
        ordered(tmp_path, selling(10), files)
    assert ordered(tmp_path, selling(10), files, **{section: {"ignore": names}}).quantities == {"a": 20}


def test_a_column_that_is_overruled_or_may_hide_the_lead_time_is_a_warning(tmp_path):
    run = ordered(tmp_path, selling(10), {"stock": "sku,on_hand,review,Lieferzeit\na,0,2,4"}, stock={"review": 3})
    assert run.quantities == {"a": 30}
    assert (run.found("overrules"), run.found("no role")) == ([("warning", "review")], [("warning", "Lieferzeit")])


def test_open_orders_are_not_counted_again_from_the_stock(tmp_path):
    files = {"stock": "sku,on_hand,on_order\na,0,30", "open_orders": f"sku,quantity,due\na,30,{day(DAYS)}"}
    run = ordered(tmp_path, selling(10), files)
    assert run.quantities == {"a": 40} and not run.found("columns")


def test_a_holding_column_beside_costs_for_goods_that_perish_is_questioned(tmp_path):
    costs = {"over": None, "under": None, "price": "price", "unit_cost": "cost"}
    with pytest.raises(InputError, match="'Holding cost' may be its holding"):
        ordered(tmp_path, selling(10), {"costs": "sku,price,cost,Holding cost\na,5,2,0.1"}, costs=costs)


@pytest.mark.parametrize(
    ("column", "terms"),
    [
        ("lead_time_days", {}),
        ("LEADTIMEDAYS", {}),
        ("wait_days", {"lead_time": "wait_days"}),
        ("wait", {"lead_time": "wait", "measured_in": {"lead_time": "days"}}),
    ],
)
def test_days_are_not_read_as_weeks(tmp_path, column, terms):
    stock = f"sku,on_hand,{column}\na,210,7\nb,210,14\nc,210,10\nd,210,0"
    run = ordered(tmp_path, selling(70, "abcd", days=20, stride=7), {"stock": stock}, stock=terms, **WEEKLY)
    assert [(row.lead_time, row.stock_on_arrival) for row in run.orders.values()] == [
        (1, 140),
        (2, 70),
        (2, 70),
        (0, 210),
    ]


@pytest.mark.parametrize(
    ("frequency", "written", "periods"),
    [
        ("day", "2 weeks", 14),
        ("day", "36h", 2),
        ("day", "10 working days", 14),
        ("week", "1 month", 5),
        ("month", "31 days", 1),
        ("month", "45 days", 2),
    ],
)
def test_a_constant_can_state_its_unit(tmp_path, frequency, written, periods):
    terms, forecast = {"lead_time": written, "review": written}, {"frequency": frequency, "horizon": 1}
    [row] = ordered(tmp_path, selling(10, days=200), {}, stock=terms, forecast=forecast).orders.values()
    assert (row.lead_time, row.review) == (periods, periods)


def test_cases_are_questioned_and_then_converted(tmp_path):
    files = {
        "stock": "sku,on_hand_cases,pack_size\na,1,10\na,1,",
        "open_orders": f"sku,cases,due\na,1,{day(DAYS)}",
    }
    stock, coming = {"on_hand": "on_hand_cases"}, {"quantity": "cases"}
    with pytest.raises(InputError, match="'on_hand_cases' seems to count cases"):
        ordered(tmp_path, selling(10), files, stock=stock, open_orders=coming)
    stock["measured_in"], coming["measured_in"] = {"on_hand": "packs"}, {"quantity": "packs"}
    assert ordered(tmp_path, selling(10), files, stock=stock, open_orders=coming).quantities == {"a": 40}
    with pytest.raises(InputError, match="no pack_size for a"):
        ordered(tmp_path, selling(10), {}, stock={"minimum": "2 packs"})


def test_holding_for_a_year_is_charged_by_the_period(tmp_path):
    costs = {"over": None, "under": None, "price": 5, "unit_cost": 2, "holding": "holding_per_year"}
    run = ordered(tmp_path, selling(10), {"costs": "sku,holding_per_year\na,36.5250"}, costs=costs)
    assert query(run.config, "select over_cost from csrl.items") == [(approx(0.1),)]


@pytest.mark.parametrize("stated", [{"lead_time": "packs"}, {"unit_cost": "days"}, {"review": "furlongs"}])
def test_a_unit_must_suit_its_term(tmp_path, stated):
    with pytest.raises(InputError, match="measured"):
        project(tmp_path, {}, stock={"on_hand": 0, "measured_in": stated})


def test_keys_that_differ_only_in_runs_of_spaces_match_where_one_item_fits(tmp_path):
    skus = ["Oat  milk", "Rye  bread", "Rye   bread", "Tea bags"]
    files = {
        "stock": "sku,on_hand\n" + "\n".join(f"{sku},0" for sku in ["Oat milk", *skus[1:]]),
        "overrides": "sku,start,factor\n"
        + "\n".join(f"{sku},{day(DAYS)},2" for sku in ("Oat milk", "Rye bread", "tea   bags")),
    }
    run = ordered(tmp_path, selling(10, skus), files)
    assert [run.quantities[sku] for sku in skus] == [80, 70, 70, 80]
    assert run.found("Overrides that match nothing") == [("warning", f"sku Rye bread, {day(DAYS)}: times 2.0")]


def test_an_empty_time_is_that_of_similar_items_and_not_none(tmp_path):
    stock = "sku,on_hand,supplier,lead_time,review\na,0,x,2,3\nb,0,x,,\nc,0,y,6,4\nd,0,y,6,4\ne,0,z,,"
    run = ordered(tmp_path, selling(10, "abcde"), {"stock": stock})
    assert [(run.orders[sku].lead_time, run.orders[sku].review) for sku in "be"] == [(2, 3), (6, 4)]
    assert run.found("no lead time") == [("warning", "b, e")]


def test_terms_in_the_items_table_are_not_dropped_in_silence(tmp_path):
    files = {"stock": "sku,on_hand\na,0", "items": "sku,lead_time,on_order\na,9,500"}
    run = ordered(tmp_path, selling(10), files, stock={"lead_time": 1})
    assert (run.found("overrules"), run.found("no role")) == ([("warning", "lead_time")], [("info", "on_order")])
    with pytest.raises(InputError, match="disagree about the terms of a"):
        ordered(tmp_path, selling(10), files | {"items": "sku,pack_size\na,6\na,12"})


def test_a_unit_cost_in_the_config_comes_before_a_column_that_it_does_not_name(tmp_path):
    costs = {"over": None, "under": None, "price": 9, "unit_cost": 2}
    run = ordered(tmp_path, selling(10), {"stock": "sku,on_hand,Unit Cost\na,0,24"}, costs=costs, stock={"budget": 200})
    assert run.quantities == {"a": 70} and run.found("no role")[0][1] == "Unit Cost"
