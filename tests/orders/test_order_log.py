"""An order is issued once, and counts as on its way until it is due or received."""

import shutil

import pytest

import csrl_duck
from tests.orders.nights import lines_of, steady_shop
from tests.orders.project import day


def test_three_runs_on_the_same_input_give_one_order(tmp_path):
    shop = steady_shop(tmp_path)
    said = [(shop.run(), shop.orders())[1] for _ in range(3)]
    assert shop.log == [(1, "a", 70, "open")] and shop.proposed == {"a": 70}
    assert [line["order_id"] for file in shop.files for line in lines_of(file)] == ["1"]
    assert "(order 1)" in said[0] and "Issued before, and unchanged: order 1." in said[2]


def test_files_that_were_sent_are_not_written_again(tmp_path):
    shop = steady_shop(tmp_path)
    shop.run(), shop.orders()
    shutil.rmtree(tmp_path / "orders")
    shop.orders()
    shop.sales["a"] = shop.sales["a"][:10]
    shop.run(code=2)
    assert "the latest run (3) did not finish: sales:" in shop.orders(code=2)
    shop.orders("--force")
    assert not shop.files and len(shop.log) == 1
    assert shop.rows("select status from csrl.run_status where command = 'orders'") == [("finished",)]

    shop.orders("--copy", "--format", "xlsx")
    assert [file.name for file in shop.files] == ["order.1.xlsx"] and len(shop.log) == 1


def test_a_dry_run_shows_the_lines_and_leaves_nothing(tmp_path):
    shop = steady_shop(tmp_path)
    shop.run()
    before = (tmp_path / "warehouse.duckdb").read_bytes()
    assert " 70 " in shop.orders("--dry-run")
    assert not shop.files and (tmp_path / "warehouse.duckdb").read_bytes() == before


def test_an_order_counts_until_it_is_due_whatever_history_is_kept(tmp_path):
    shop, found = steady_shop(tmp_path, lead_time=3, history={"keep_runs": 1}), []
    for night in range(5):
        shop.stock["a"]["on_hand"] = 60 * (night == 4)
        shop.run(), shop.orders()
        found += shop.rows("select order_quantity, on_order from csrl.orders")
        shop.sell()
    assert found == [(70, 0), (10, 70), (10, 80), (10, 90), (10, 30)]
    assert [status for *_, status in shop.log] == ["due", "open", "open", "open", "open"]


def test_an_order_that_comes_early_does_not_count_twice(tmp_path):
    shop = steady_shop(tmp_path)
    shop.stock["a"]["on_hand"] = 70
    shop.run(), shop.orders()
    for on_hand in (130, 120):
        shop.sell()
        shop.stock["a"]["on_hand"] = on_hand
        shop.run()
        assert shop.proposed == {"a": 140 - on_hand} and shop.log == [(1, "a", 70, "received")]


def test_another_delivery_is_not_taken_for_the_order(tmp_path):
    shop = steady_shop(tmp_path)
    shop.run(), shop.orders(), shop.sell()
    shop.stock["a"]["on_hand"] = 40
    shop.run()
    assert shop.rows("select on_order from csrl.orders") == [(70,)]


def test_a_changed_order_replaces_the_earlier_and_withdraws_its_lines(tmp_path):
    shop = steady_shop(tmp_path, "abc", lead_time=0)
    shop.run(), shop.orders()
    shop.stock["a"]["on_hand"], shop.stock["b"]["on_hand"] = 20, 500
    shop.run()
    assert "(order 2, which replaces order 1)" in shop.orders()
    assert [(line["sku"], line["order_quantity"], line["replaces"]) for line in lines_of(shop.files[-1])] == [
        ("a", "50", "1"),
        ("b", "0", "1"),
        ("c", "70", "1"),
    ]
    assert {(order, status) for order, *_, status in shop.log} == {(1, "replaced"), (2, "open")}
    assert "unchanged: order 2" in shop.orders()


@pytest.mark.parametrize("dated", [False, True])
def test_open_orders_that_are_given_are_the_truth(tmp_path, dated):
    shop = steady_shop(tmp_path, **{"open_orders": {"source": "open.csv"}} if dated else {})
    shop.stock["a"] = {"on_hand": 70} | ({} if dated else {"on_order": 0})

    def book(units):
        shop.write("open.csv", [("sku", "quantity", "due"), ("a", units, "2023-02-18")])
        shop.stock["a"] |= {} if dated else {"on_order": units}

    book(0), shop.run(), shop.orders(), book(70), shop.run()
    # The books now hold the order, so that csrl proposes nothing more is no reason to withdraw it.
    assert shop.proposed == {"a": 0} and "nothing to order" in shop.orders()
    assert shop.log == [(1, "a", 70, "open")]
    shop.sell(), book(25), shop.run()
    assert shop.rows("select on_order, on_order_source from csrl.orders") == [(25, "given")]


def test_a_cancelled_order_no_longer_counts(tmp_path):
    shop = steady_shop(tmp_path)
    shop.run(), shop.orders(), shop.sell()
    assert "no order 9" in shop.orders("--cancel", 1, "--cancel", 9, code=2)
    assert shop.log == [(1, "a", 70, "open")]
    shop.orders("--cancel", 1), shop.run()
    assert shop.log == [(1, "a", 70, "cancelled")] and shop.proposed == {"a": 70}


def test_the_log_counts_after_a_change_of_frequency_and_in_a_dry_run(tmp_path):
    shop = steady_shop(tmp_path, stock={"lead_time": "7 days", "review": "7 days"})
    shop.run(), shop.orders(), shop.sell(2)
    assert "It would order 20 units" in shop.run("--dry-run")
    shop.run("--set", "forecast.frequency=week")
    assert shop.rows("select on_order from csrl.orders") == [(70,)]


def test_the_log_is_published_at_once(tmp_path):
    shop = steady_shop(tmp_path, publish={"snapshot": "bi.duckdb", "csv": "exports"})
    shop.run(), shop.orders()
    assert shop.rows("select issued_quantity from csrl.order_log", "bi.duckdb") == [(70,)]
    latest = tmp_path / "exports" / (tmp_path / "exports/latest.txt").read_text().strip()
    assert [line["order_id"] for line in lines_of(latest / "order_log.csv")] == ["1"]


def test_python_issues_and_cancels(tmp_path):
    shop, config = steady_shop(tmp_path), tmp_path / "csrl.toml"
    shop.run()
    assert csrl_duck.orders(config, dry_run=True)["order_quantity"].to_list() == [70] and not shop.log
    assert csrl_duck.orders(config)["file"].to_list() == list(map(str, shop.files))
    assert csrl_duck.orders(config).is_empty()
    csrl_duck.orders(config, cancel=1)
    assert shop.log == [(1, "a", 70, "cancelled")]


@pytest.mark.parametrize("named_by", [0, 6])
def test_a_weeks_order_is_dated_by_its_first_day_however_the_week_is_named(tmp_path, named_by):
    shop = steady_shop(tmp_path)
    shop.config["stock"] |= {"lead_time": 1, "review": 1}
    shop.config["forecast"] = {"horizon": 4, "frequency": "week"}
    shop.run()
    shop.write("weeks.csv", [("sku", "day", "units"), *(("a", day(7 * week + named_by), 70) for week in range(9))])
    shop.csrl("run", "--workers", 1, "--force", "--set", "sales.source=weeks.csv"), shop.orders()
    [line] = lines_of(*shop.files)
    assert (line["order_date"], line["arrival_date"]) == (str(day(63)), str(day(70)))
    assert shop.rows("select min(date) from csrl.forecasts") == [(day(63 + named_by),)]


def test_a_line_that_shows_in_the_open_orders_is_neither_withdrawn_nor_doubled(tmp_path):
    shop = steady_shop(tmp_path, "ab", open_orders={"source": "open.csv"})
    other = [("sku", "quantity", "due"), ("b", 20, day(47))]
    shop.write("open.csv", other), shop.run(), shop.orders()
    shop.write("open.csv", [*other, ("a", 70, day(47))]), shop.run(), shop.orders()
    assert shop.log == [(1, "a", 70, "open"), (1, "b", 50, "open")]
    shop.stock["b"]["on_hand"] = 100  # A new count is no sign that the order has been listed.
    shop.run(), shop.orders(), shop.orders()
    assert shop.log[2:] == [(2, "a", 70, "open"), (2, "b", 20, "open")]
    shop.write("open.csv", [*other, ("a", 70, day(47)), ("b", 20, day(47))]), shop.run(), shop.orders()
    assert len(shop.log) == 4 and "(order 2" in shop.orders("--copy")


def test_a_run_that_counted_on_a_cancelled_order_is_not_issued(tmp_path):
    shop = steady_shop(tmp_path)
    shop.run(), shop.orders(), shop.sell(), shop.run(), shop.orders("--cancel", 1)
    assert "counted on order 1" in shop.orders(code=2)
    shop.run(), shop.orders()
    assert shop.log[-1] == (2, "a", 70, "open")
