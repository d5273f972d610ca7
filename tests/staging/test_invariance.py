"""What must not change the staged tables, and a whole panel against a plain calculation."""

import random
from collections import defaultdict

import pytest

from csrl_duck.config import parse_config
from csrl_duck.engine.workspace import Workspace
from csrl_duck.pipeline.stage import read_inputs, stage
from tests.staging.staged import day, read_back, row, settings, staged, table

SALES = {"known": "price", "past": ["revenue", "sky"], "available": "ok"}
CUTOFF = 45


def order_lines():
    draw = random.Random(1)
    return [
        row(
            f"i{i}",
            n,
            draw.choice([1, 2, 5, 7]),
            price=draw.uniform(1, 9),
            revenue=draw.uniform(0, 1e4),
            sky=draw.choice(["sun", "rain"]),
            ok=draw.random() < 0.9,
        )
        for i in range(6)
        for n in range(3 * i, 70)
        for _ in range(draw.choice([0, *[1, 3] * 4]))
        if n % 7 != 6
    ]


def outputs(result):
    facts = {name: value for name, value in vars(result.panel).items() if name != "tables"}
    return facts, {name: rows for name, rows in result.tables.items() if name != "item_keys"}


@pytest.fixture(scope="module")
def reference():
    return staged(order_lines(), as_of=day(CUTOFF), sales=SALES)


def test_the_series_equal_a_plain_calculation(reference):
    lines = defaultdict(list)
    for line in order_lines():
        lines[line["sku"], line["day"]].append(line)
    for sku in {sku for sku, _ in lines}:
        days = range(min(n for n in range(70) if (sku, day(n)) in lines), CUTOFF + 1)
        demand, prices, revenue = [], [], []
        for n in days:
            sold = lines.get((sku, day(n)), [])
            demand.append(None if n % 7 == 6 else max(0, sum(line["units"] for line in sold)))
            revenue.append(None if n % 7 == 6 else sum(line["revenue"] for line in sold))
            prices.append(sum(line["price"] for line in sold) / len(sold) if sold else None)
        assert reference.column(sku) == demand
        # A gap takes an earlier price, and so may every day of an item that often has gaps.
        for n, price in enumerate(reference.column(sku, "price")[1:], 1):
            assert price in [pytest.approx(earlier) for earlier in prices[: n + 1] if earlier]
        assert reference.column(sku, "revenue") == pytest.approx(revenue)


@pytest.mark.parametrize("frequency", [None, "week"])
def test_nothing_after_as_of_but_plans_changes_anything(frequency):
    later = {"units": 0.5, "revenue": -1.0, "sky": "snow", "ok": False}
    changed = [line | later if line["day"] > day(CUTOFF) else line for line in order_lines()]
    changed += [row("i0", 76, 9), row("i0", 40_000, 1e18), row("a newcomer", CUTOFF + 1, 4, price=1.0)]
    costs = [{"sku": f"i{i}", "over": 1} for i in range(6)] + [{"sku": "a newcomer", "over": -1}]
    options = {
        "as_of": day(CUTOFF),
        "sales": SALES,
        "forecast": {"frequency": frequency},
        "frames": {"costs": costs},
        "costs": {"source": "costs", "over": "over", "under": 2},
    }
    assert outputs(staged(changed, **options)) == outputs(staged(order_lines(), **options))


def test_row_order_column_order_workers_and_batches_change_nothing(reference, monkeypatch):
    monkeypatch.setattr("csrl_duck.engine.batches.PERIODS_PER_BATCH", 25)
    lines = order_lines()
    random.Random(2).shuffle(lines)
    shuffled = table(lines)
    result = staged(shuffled.select(shuffled.column_names[::-1]), as_of=day(CUTOFF), sales=SALES, workers=2)
    assert result.tables == reference.tables


def test_one_workspace_stages_several_origins(reference):
    config = parse_config(settings(sales=SALES))
    with Workspace(1) as work:
        inputs = read_inputs(work, config, {"sales": table(order_lines())})
        earlier = read_back(stage(inputs, config.for_earlier_origins(horizon=5), day(10)))
        again = read_back(stage(inputs, config, day(CUTOFF)))
    assert (len(earlier.future), len(earlier.tables["items"])) == (5, 4)
    assert again.tables == reference.tables


def test_the_digest_follows_any_value_that_is_used(reference):
    lines = order_lines()
    lines[0]["revenue"] += 1
    [changed] = staged(lines, as_of=day(CUTOFF), sales=SALES).tables["input_summary"]
    [summary] = reference.tables["input_summary"]
    assert changed["digest"] != summary["digest"]
    assert (summary["rows"], summary["items"]) == (sum(line["day"] <= day(CUTOFF) for line in lines), 6)
