"""A plan that is not given is unknown, and not its last value."""

import numpy as np
import pytest
from pytest import approx

from csrl_duck.decisions.mixtures import mixture
from csrl_duck.levels import LEVELS
from tests.pipeline.panels import configure, day, forecast, read, rows, run, staged, week
from tests.staging import staged as staging

SHELF, CUT = 3.0, 2.0


def future(history, plans=(), name="price", table=None):
    """The values that the models get for an item's next three days, beside another item that has all of its plans."""
    sells = {"price": lambda price: 30 / price, "promo": lambda on: 10 + 30 * on, "open": lambda is_open: 10 * is_open}
    sales = [staging.row("a", n, sells[name](value), **{name: value}) for n, value in enumerate(history)]
    sales += [staging.row("b", n, 10.0, **{name: history[0]}) for n in range(len(history))]
    ahead = [staging.row("a", len(history) + n, None, **{name: value}) for n, value in enumerate(plans)]
    ahead += [staging.row("b", len(history) + n, None, **{name: history[0]}) for n in range(3)]
    if table:
        planned = [{key: value for key, value in row.items() if key != "units"} for row in sales + ahead]
        found = staging.staged(
            sales, frames={"plan": planned}, plans={"source": "plan", "known": name, "missing": table}
        )
    else:
        found = staging.staged(sales + ahead, sales={"known": name})
    return found.column("a", name, future=True)[-3:]


@pytest.mark.parametrize("table", [None, "carry"])
@pytest.mark.parametrize(
    ("history", "plans", "expected"),
    [
        ([SHELF] * 100 + [CUT] * 7, [], [SHELF] * 3),
        ([SHELF] * 100, [CUT], [CUT, SHELF, SHELF]),
        ([SHELF] * 100 + [4.0] * 3, [], [4.0] * 3),
        ([SHELF] * 100 + [CUT] * 30, [], [CUT] * 3),
        ([SHELF] * 100 + [CUT] * 55 + [SHELF] * 5, [], [SHELF] * 3),
        ([SHELF] * 100 + [4.0] * 9 + [CUT] * 7 + [4.0] * 3, [], [4.0] * 3),
        (([SHELF] * 100 + [CUT] * 30) * 2, [], [SHELF] * 3),
        (([SHELF] * 7 + [CUT] * 14) * 6, [], [SHELF] * 3),
    ],
    ids=[
        "a promotion has ended",
        "one is planned",
        "the price has risen",
        "a cut has lasted",
        "a long one is over",
        "the risen price is back",
        "long ones recur",
        "they are frequent",
    ],
)
def test_a_price_goes_on_at_its_regular_level(history, plans, expected, table):
    assert future(history, plans, table=table) == expected


def test_a_flag_does_not_go_on():
    assert future([0.0] * 100 + [1.0] * 30, name="promo") == [0, 0, 0]
    assert future([0.0] * 100 + [1.0] * 55, name="promo") == [0, 0, 0]
    assert future([0.0] * 100 + [1.0] * 85 + [0.0], name="promo") == [0, 0, 0]
    assert future(([1.0] * 5 + [0.0] * 2) * 15, name="open") == [1, 1, 1]


def test_a_promotion_that_ended_yesterday_is_not_forecast_to_go_on():
    random, sales = np.random.default_rng(0), []
    for number in range(6):
        promo = np.r_[np.arange(147) % 49 >= 42, np.zeros(7 if number else 0)]
        sales += rows(f"i{number}", random.poisson(20 * (1 + 3 * promo[:147])), promo=promo, price=SHELF - promo)
    found = run({"sales": sales}, sales={"known": ["promo", "price"], "price": "price"}, forecast={"horizon": 7})
    assert sum(found.of("forecasts", "i0", "expected")) == approx(140, rel=0.15)


@pytest.mark.parametrize("as_list", [False, True])
def test_beyond_the_plans_an_item_is_promoted_as_often_as_usual(as_list):
    """A fifth of the weeks sell five times 50, so the mean is 90, and the best quantity is a regular week's."""
    random, sales, listed = np.random.default_rng(0), [], []
    for number in range(6):
        promo = (np.arange(124) + number) % 5 == 0
        sales += rows(f"i{number}", random.poisson(50 * (1 + 4 * promo[:120])), dated=week, promo=promo)
        listed += [{"sku": f"i{number}", "day": week(t - 119), "promo": 1} for t in np.flatnonzero(promo)]
    plans = {"plans": {"source": "listed", "known": "promo"}} if as_list else {"sales": {"known": "promo"}}
    config = configure(
        plans, forecast={"horizon": 30}, costs={"under": 2}, scenarios={"none": {"set": {"promo": -1e-9}}}
    )
    with staged({"sales": sales, "listed": listed}, config) as panel:
        work = forecast(panel)
        far = {
            table: [row for row in read(work, table) if row["date"] > day(100)]
            for table in ("forecasts", "scenarios", "explanations")
        }
    assert np.mean([row["expected"] for row in far["forecasts"]]) == approx(90, rel=0.1)
    assert np.mean([row["quantity"] for row in far["forecasts"]]) == approx(57, rel=0.15)
    assert np.mean([row["quantiles"][LEVELS.index(0.9)] for row in far["forecasts"]]) == approx(250, rel=0.2)
    assert np.mean([row["expected"] for row in far["scenarios"]]) == approx(50, rel=0.15)
    drivers = [dict(zip(row["drivers"], row["units"], strict=True)) for row in far["explanations"]]
    assert np.mean([each["usual promotions"] for each in drivers]) == approx(40, rel=0.2)


def test_a_mixture_has_the_quantiles_of_random_draws():
    random = np.random.default_rng(0)
    for _ in range(10):
        quantiles = np.sort(random.gamma(2, 10, len(LEVELS)) * (random.random(len(LEVELS)) > random.choice([0, 0.4])))
        lifts = np.sort(np.where(random.random(20) < 0.3, random.uniform(0.5, 6, 20), 1))
        draws = np.interp(random.random(200_000), LEVELS, quantiles) * random.choice(lifts, 200_000)
        found = mixture(quantiles, lifts)[:, None]
        assert ((draws < found - 1e-6).mean(axis=1) <= np.add(LEVELS, 0.005)).all()
        assert ((draws <= found + 1e-6).mean(axis=1) >= np.subtract(LEVELS, 0.005)).all()
