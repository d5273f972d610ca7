"""Whether a known column is present, empty or zero must never show that something sold."""

import numpy as np
import pytest

from csrl_duck.commands.backtest import backtest, savings_in
from csrl_duck.engine.workspace import Workspace
from csrl_duck.pipeline.stage import read_inputs
from tests.pipeline.panels import configure, frames, run
from tests.staging.staged import day, row, staged

DAYS, HORIZON, ITEMS = 150, 7, 12


def noise_prices(form, mean=1.5):
    """The tables and settings for prices that are pure noise, and recorded only with a sale."""
    rng = np.random.default_rng(0)
    rows = [
        row(f"i{i}", n, float(rng.poisson(mean)) if n < DAYS else None, price=rng.uniform(2, 3))
        for i in range(ITEMS)
        for n in range(DAYS + HORIZON)
    ]
    blank = {"zero": 0.0, "minus one": -1.0}.get(form)
    rows = [r | {"price": blank} if r["units"] == 0 else r for r in rows]
    if form == "plans":
        plans = [{name: r[name] for name in ("sku", "day", "price")} for r in rows if r["price"]]
        return {"sales": rows, "plans": plans}, {"plans": {"source": "plans", "known": "price", "missing": "carry"}}
    return {"sales": [r for r in rows if r["price"] or form != "no row"]}, {"sales": {"known": "price"}}


@pytest.mark.parametrize("form", ["zero", "empty", "plans"])
def test_a_noise_price_saves_nothing_and_leaves_the_mean_alone(form):
    tables, options = noise_prices(form)
    options |= {"forecast": {"horizon": HORIZON}, "model": {"method": "pooled"}, "backtest": {"origins": 2}}
    with Workspace(1) as work:
        config = configure(options)
        [found] = savings_in(backtest(read_inputs(work, config, frames(tables)), config).tables)
    # Two units are best for the true distribution. Only a leak could beat them by more than a day or two of luck.
    sold = np.array([r["units"] for r in tables["sales"] if day(DAYS - 2 * HORIZON) <= r["day"] < day(DAYS)])
    best = np.maximum(2 - sold, 4 * (sold - 2)).sum()
    assert 0.98 * best < found.overstock_cost + found.shortage_cost < 1.05 * best
    assert np.mean([r["expected"] for r in run(tables, options)["forecasts"]]) == pytest.approx(1.5, abs=0.12)


@pytest.mark.parametrize("mean", [0.3, 1.5, 3])
@pytest.mark.parametrize("form", ["zero", "empty", "minus one", "no row", "plans"])
def test_neither_the_value_nor_its_change_tells_a_sale(form, mean):
    tables, options = noise_prices(form, mean)
    result = staged(tables.pop("sales"), frames=tables, as_of=day(DAYS - 30), forecast={"horizon": 25}, **options)
    assert all(2 <= r["known_0"] <= 3 for r in result.tables["series"] if r["known_0"] is not None)
    sold, changed = [], []
    for sku in (f"i{i}" for i in range(ITEMS)):
        sold += list(np.array(result.column(sku)[21:]) > 0)
        changed += list(np.diff(result.column(sku, "price")[20:]) != 0)
    assert abs(np.mean(changed, where=sold) - np.mean(changed, where=np.logical_not(sold))) < 0.1


def test_a_true_price_list_and_a_strong_promotion_are_left_as_they_are():
    rng = np.random.default_rng(0)
    promo = rng.random(700) < 0.2
    price = np.where(promo, 1.9, 2.5)
    rows = [row("a", n, float(rng.poisson(6 if promo[n] else 0.3)), price=price[n], promo=promo[n]) for n in range(700)]
    result = staged(rows, sales={"known": ["price", "promo"]}, ahead=False)
    assert (result.column("a", "price"), result.column("a", "promo")) == (list(price), list(promo))
