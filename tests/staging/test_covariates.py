"""Known and past columns, plans and stock flags."""

import pyarrow as pa
import pytest

from csrl_duck.pipeline.stage.covariates import MAX_LEVELS
from tests.staging.staged import daily, day, refusal, row, staged, table


def planned(number, **values):
    return {"day": day(number), **values}


def test_known_columns_are_carried_forward_and_past_ones_filled_by_their_rule():
    rows = [
        row("a", -1, 1, price=None, revenue=2.0, stock=9),
        row("a", 0, 1, price=None, revenue=2.0, stock=9),
        row("a", 1, 1, price=2.0, revenue=2.0, stock=8),
        row("a", 1, 2, price=3.0, revenue=6.0, stock=6),
        row("a", 3, 1, price=None, revenue=None, stock=5),
        row("a", 5, None, price=4.0, revenue=99.0, stock=99),
        row("b", 2, 1, price=None, revenue=1.0, stock=1),
    ]
    result = staged(rows, sales={"known": "price", "past": ["revenue", "stock"], "aggregate": {"stock": "min"}})
    assert result.column("a", "price", future=True) == [None, None, 2.5, 2.5, 2.5, 2.5, 4, 4]
    assert result.column("b", "price", future=True) == [None] * 5
    assert result.column("a", "revenue", future=True) == [2, 2, 8, 0, None, None, None, None]
    assert result.column("a", "stock", future=True) == [9, 9, 6, 6, 5, None, None, None]
    assert result.found("Future dates with no value") == (5, "a, b")


def test_whether_a_day_had_a_row_does_not_reach_a_weekly_known_column():
    future = [row("a", 28, None, price=3.0)]
    dense = [row("a", n, int(n % 3 == 0 or n % 7 == 6), price=2.0 if n < 9 else 3.0) for n in range(28)]
    options = {"sales": {"known": "price"}, "forecast": {"frequency": "week", "horizon": 1}}
    sparse = staged([r for r in dense if r["units"]] + future, **options)
    assert sparse.tables["series"] == staged(dense + future, **options).tables["series"]
    assert sparse.column("a", "price") == [2, 19 / 7, 3, 3]


def test_a_known_column_with_no_future_is_refused_with_the_dates_needed():
    message = refusal(daily("a", [1] * 5, price=2.0, tier="x"), sales={"known": ["price", "tier"]})
    assert f"'price' has no values for {day(5)} to {day(7)}" in message
    assert "'tier' has no values" in message


def test_history_alone_needs_no_plans():
    result = staged(daily("a", [1] * 5, price=2.0), sales={"known": "price"}, ahead=False)
    assert result.column("a", "price", future=True) == [2] * 5


def test_text_and_flags_become_numbers_and_a_blank_does_not_prolong_an_event():
    events = ["easter", None, "it's {{on}}", None, None, "easter", "unseen"]
    rows = [
        row("a", n, 1 if n < 5 else None, event=event, promo=n == 1, mailer=1 if n == 2 else None)
        for n, event in enumerate(events)
    ]
    result = staged(rows, sales={"known": ["event", "promo", "mailer"]}, forecast={"horizon": 2})
    assert {field.name: result.column("a", field.name, future=True) for field in result.panel.known} == {
        "event=easter": [1, 0, 0, 0, 0, 1, 0],
        "event=it's {{on}}": [0, 0, 1, 0, 0, 0, 0],
        "promo": [0, 1, 0, 0, 0, 0, 0],
        "mailer": [0, 0, 1, 0, 0, 0, 0],
    }


def test_rare_text_values_share_a_column():
    result = staged([row("a", n, 1, sky="sun" if n > 49 else f"v{n:02}") for n in range(60)], sales={"past": "sky"})
    assert len(result.panel.past) == MAX_LEVELS + 1
    assert sum(result.column("a", "sky=sun")) == 10
    assert sum(result.column("a", "sky=(other)")) == 50 - (MAX_LEVELS - 1)


def test_prices_hold_but_promotions_and_events_do_not():
    frames = {
        "prices": [planned(n, product="a", price=price) for n, price in [(-90, 9.0), (-5, 2.0), (2, 3.0), (5, 4.0)]],
        "promos": [
            planned(n, store=store, sku=sku, promo=1, discount=0.2)
            for store, sku, n in [(1, "a", 1), (1, "a", 4), (2, "fresh", 5), (9, "gone", 0)]
        ],
        "events": [planned(-9, event="fair"), planned(2, event="fair"), planned(2, event="match")],
    }
    plans = [
        {"source": "prices", "item": {"sku": "product"}, "known": "price"},
        {"source": "promos", "known": ["promo", "discount"]},
        {"source": "events", "known": "event"},
    ]
    rows = [*daily("a", [1] * 4, store=1), *daily("a", [1] * 4, store=2)]
    result = staged(rows, frames=frames, plans=plans, sales={"item": ["store", "sku"]})
    assert {field.name: result.column("1 / a", field.name, future=True) for field in result.panel.known} == {
        "price": [2, 2, 3, 3, 3, 4, 4],
        "promo": [0, 1, 0, 0, 1, 0, 0],
        "discount": [0, 0.2, 0, 0, 0.2, 0, 0],
        "event=fair": [0, 0, 1, 0, 0, 0, 0],
        "event=match": [0, 0, 1, 0, 0, 0, 0],
    }
    assert result.column("2 / a", "price") == [2, 2, 3, 3]
    assert result.column("2 / a", "promo") == [0] * 4
    assert result.items("state") == {"1 / a": "selling", "2 / a": "selling", "2 / fresh": "new"}
    assert result.found("plans 2 match no item") == (1, "9 / gone")


def test_plans_give_the_same_series_in_the_sales_or_in_their_own_table():
    rows = [
        row(sku, n, n % 4 if n < 20 else None, price=1.5 + n // 5, promo=n % 6 == 0) for sku in "ab" for n in range(23)
    ]
    inline = staged(rows, sales={"known": ["price", "promo"]}).tables["series"]
    history, plans = [r for r in rows if r["units"] is not None], {"source": "plans", "known": ["price", "promo"]}
    whole = table(rows).drop_columns("units")
    assert staged(history, frames={"plans": whole}, plans=plans).tables["series"] == inline
    ahead = {"plans": table([r for r in rows if r["units"] is None]).drop_columns("units")}
    assert staged(history, frames=ahead, plans=plans, sales={"known": ["price", "promo"]}).tables["series"] == inline


def test_a_plan_that_could_mean_two_things_names_the_setting():
    rows, plan = daily("a", [1] * 20), {"source": "plans", "known": "cut"}
    frames = {"plans": [planned(n, sku="a", cut=20) for n in (17, 18)]}
    assert 'Set missing = "carry"' in refusal(rows, frames=frames, plans=plan)
    told = staged(rows, frames=frames, plans=plan | {"missing": "zero"})
    assert told.column("a", "cut")[-4:] == [0, 20, 20, 0]
    renamed = {"plans": [planned(1, product="a", cut=1)]}
    assert 'item = { sku = "its name" }' in refusal(rows, frames=renamed, plans=plan)


def test_a_plan_that_has_run_out_or_contradicts_itself_is_refused():
    rows, plan = daily("a", [1] * 20), {"source": "plans", "known": "price"}
    prices = [planned(n, sku="a", price=2.5) for n in range(20)]
    assert "'price' has no values for" in refusal(rows, frames={"plans": prices}, plans=plan)
    twice = {"plans": [*prices, planned(3, sku="a", price=9.0)]}
    assert f"different values for one item and date: a on {day(3)}" in refusal(rows, frames=twice, plans=plan)


def test_stock_flags_come_from_the_sales_or_from_a_wide_table():
    rows = [row("a", n, units, ok=ok) for n, units, ok in [(0, 4, True), (1, 2, False), (1, 1, True), (3, 5, None)]]
    inline = staged(rows, sales={"available": "ok"})
    assert inline.column("a") == [4, 3, 0, 5]
    assert inline.column("a", "capped", future=True) == [False, True] + [False] * 5
    sheet = pa.table({"code": ["a"], **{str(day(n)): [n not in (1, 2, 5)] for n in range(6)}})
    wide = staged(rows, frames={"flags": sheet}, availability={"source": "flags", "layout": "wide", "item": "code"})
    assert wide.column("a", "capped", future=True) == [False, True, True] + [False] * 4
    assert wide.found("out of stock") == (2, "a")


@pytest.mark.parametrize(("frequency", "apart"), [("day", 1), ("week", 7)])
def test_a_price_that_shows_only_with_a_sale_does_not_betray_it(frequency, apart):
    def rows(periods):
        sparse = [row("slow", n * apart + apart // 2, 1, price=float(n)) for n in periods]
        return sparse + daily("fast", [1] * 12 * apart, price=1.0)

    options = {"sales": {"known": "price"}, "forecast": {"frequency": frequency}, "as_of": day(9 * apart - 1)}
    result = staged(rows([0, 3, 4, 8, 10]), **options)
    assert result.column("slow", "price", future=True) == [None, 0, 0, 0, 3, 4, 4, 4, 4, 8, 8, 8]
    assert result.column("fast", "price")[0] == 1
    assert result.found("only when they sell") == (1, "slow")


def test_the_plans_of_a_sparse_item_count_on_their_own_day():
    rows = [row("a", 0, 1, price=2.0), row("a", 4, 1, price=3.0), row("a", 6, None, price=1.0)]
    assert staged(rows, sales={"known": "price"}).column("a", "price", future=True) == [None, 2, 2, 2, 2, 3, 1, 2]


def test_a_past_price_is_averaged_over_order_lines_and_revenue_is_summed():
    lines = [row("a", n, units, price=2.0 + n, revenue=units * (2.0 + n)) for n in range(3) for units in (1, 3)]
    result = staged(lines, sales={"past": ["price", "revenue"]})
    assert (result.column("a", "price"), result.column("a", "revenue")) == ([2, 3, 4], [8, 12, 16])
