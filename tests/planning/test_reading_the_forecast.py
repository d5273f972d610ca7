"""Drivers, groups, scenarios, accuracy and the life cycle of items."""

from datetime import date

import numpy as np
import polars as pl
import pytest
from dateutil.easter import easter

import csrl_duck
from csrl_duck.errors import InputError
from tests.pipeline import panels
from tests.planning.shop import CHEAP, ITEMS, WEEKDAYS, by_item, config, day, run, sales
from tests.seasons.shapes import days

SCENARIOS = {
    "same": {"set": {"price": "price"}},
    "cut": {"set": {"price": "price * 0.9"}, "where": "category = 'tea'"},
    "on": {"set": {"promo": 1}, "where": f"sku = 'jam0' and day = '{day(2)}'"},
}


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    return run(
        tmp_path_factory.mktemp("shop"), forecast={"groups": ["category", ["category", "size"]]}, scenarios=SCENARIOS
    )


def test_drivers_add_up_and_find_the_planted_level_weekday_and_plans(found):
    wide = found.drivers.pivot("driver", index=["sku", "date"], values="units").fill_null(0).sort("sku", "date")
    assert wide.drop("sku", "date").sum_horizontal().to_list() == pytest.approx(found.forecasts["expected"], abs=1e-9)
    assert wide["level"].to_numpy() == pytest.approx(100, rel=0.1)
    assert wide["remainder"].abs().sum() < 0.05 * found.forecasts["expected"].sum()
    plans = wide.join(pl.DataFrame(sales()), left_on=["sku", "date"], right_on=["sku", "day"], suffix="_planned")
    logs = {
        "weekday": np.log(WEEKDAYS[plans["date"].dt.weekday() - 1]),
        "promo": np.log1p(plans["promo_planned"].to_numpy()),
        "price": -1.73 * np.log(plans["price_planned"].to_numpy() / 3),
    }
    total = sum(logs.values()) + 1e-12
    for name, log in logs.items():
        true = 100 * np.expm1(total) / total * log
        assert np.abs(plans[name].to_numpy() - true).sum() < 0.15 * np.abs(true).sum(), name


# Over part of a year, a small error in the season cannot be told from a slope.
@pytest.mark.parametrize(
    ("horizon", "judged"), [(26, ["level", "season", "Easter"]), (52, ["level", "trend", "season"])]
)
def test_drivers_find_a_planted_trend_season_and_feast(horizon, judged):
    dates = days(date(2025, 3, 24), 260, horizon, 7)
    level = 3000 + 12 * np.arange(-259, horizon + 1) * 0.5
    season = 1 + 0.3 * np.sin(2 * np.pi * np.array([when.timetuple().tm_yday for when in dates]) / 365)
    feast = np.array([2.0 if (easter(when.year) - when).days == 6 else 1 for when in dates])
    units = np.random.default_rng(0).poisson(level * season * feast, (4, len(dates)))
    rows = [
        {"sku": f"i{n}", "day": when, "units": float(units[n, t])}
        for n in range(4)
        for t, when in enumerate(dates[:-horizon])
    ]
    options = {"item_col": "sku", "date_col": "day", "demand_col": "units", "over_cost": 1, "under_cost": 1}
    drivers = csrl_duck.run(pl.DataFrame(rows), horizon=horizon, **options).drivers
    size = dict(drivers.group_by("driver").agg(pl.col("units").abs().sum() / 4).rows())
    total = np.log(season * feast)[-horizon:] + 1e-12
    shared = level[-horizon:] * np.expm1(total) / total
    true = {
        "level": horizon * 3000,
        "trend": (level[-horizon:] - 3000).sum(),
        "season": np.abs(shared * np.log(season[-horizon:])).sum(),
        "Easter": (shared * np.log(feast[-horizon:])).sum(),
    }
    assert [size[name] for name in judged] == pytest.approx([true[name] for name in judged], rel=0.15)


def test_group_means_add_up(found):
    groups, items = found.group_forecasts, found.forecasts.join(pl.DataFrame(ITEMS), on="sku")
    assert set(groups["grouping"]) == {"total", "category", "category / size"}
    for (grouping, name), rows in groups.group_by("grouping", "group_name"):
        members = items if grouping == "total" else items.filter(pl.col("sku").str.starts_with(name.replace(" / ", "")))
        sums = members.group_by("date").agg(pl.sum("expected", "low", "high")).sort("date")
        assert rows.sort("date")["expected"].to_list() == pytest.approx(sums["expected"], abs=1e-6)
        assert (rows["high"] - rows["low"]).sum() < 1.05 * (sums["high"] - sums["low"]).sum()


@pytest.mark.parametrize("common", [0.0, 0.15])
def test_the_band_of_a_total_follows_how_much_items_move_together(common):
    rng = np.random.default_rng(0)
    units = rng.poisson(30 * (1 + common * rng.standard_normal(200)), (30, 200))
    tables = {"sales": [row for n in range(30) for row in panels.rows(f"i{n}", units[n])]}
    with panels.staged(tables, panels.configure(model={"method": "pooled"})) as panel:
        work = panels.forecast(panel)
        widths = [row["high"] - row["low"] for row in panels.read(work, "group_forecasts")]
    assert np.mean(widths) == pytest.approx(2.563 * np.sqrt(900 + (900 * common) ** 2), rel=0.3)


def test_scenarios_land_beside_the_plan_and_leave_it_alone(found, tmp_path):
    assert run(tmp_path).forecasts.equals(found.forecasts)
    same, cut, on = (found.scenarios.filter(scenario=name) for name in SCENARIOS)
    assert same["expected_change"].abs().max() < 1e-3 and len(same) == len(found.forecasts)
    assert set(cut["sku"]) == {"tea0", "tea1", "tea2"}
    assert (cut["expected"] / (cut["expected"] - cut["expected_change"])).to_numpy() == pytest.approx(1.2, rel=0.05)
    assert 0 < cut["unseen"].sum() < len(cut) and not same["unseen"].any()
    assert found.checks.filter(severity="warning")["examples"].to_list() == ["cut"]
    assert by_item(on, "expected")["jam0"][1] > 130


@pytest.mark.parametrize(
    ("scenario", "words"),
    [
        ({"set": {"prise": "1"}}, "Did you mean 'price'"),
        ({"set": {"price": "(select 1)"}}, "a subquery"),
        ({"set": {"price": "1"}, "where": "units > 3"}, "not known for the future"),
    ],
)
def test_a_scenario_follows_the_rules_of_custom_features(tmp_path, scenario, words):
    with pytest.raises(InputError, match=words):
        run(tmp_path, scenarios={"odd": scenario}, model=CHEAP)


def test_accuracy_equals_a_plain_calculation(tmp_path):
    settings = config(tmp_path, model={"method": "pooled"}, backtest={"origins": 1})
    sums = (
        csrl_duck.backtest(settings)
        .accuracy.group_by("method")
        .agg(pl.sum("actual", "expected", "absolute_error", "covered"))
    )
    sold = pl.DataFrame(sales()).rename({"day": "date"})
    for method, *found in sums.rows():
        scored = csrl_duck.run(settings, as_of=day(-14), method=method).forecasts.join(sold, on=["sku", "date"])
        actual, expected = scored["units"], scored["expected"]
        covered = actual.is_between(scored["low"], scored["high"]).sum()
        assert found == pytest.approx(
            [actual.sum(), expected.sum(), (actual - expected).abs().sum(), covered], rel=1e-4
        )
    assert len(sums) == 2


LIFE = {"end": "last_day", "like": "replaces", "like_factor": "ratio"}


def with_successor(own):
    """tea0 ended ten days before its successor began, which then sold `own` a day, if it has begun."""
    items = [item | {"last_day": {"tea0": day(-30), "jam0": day(3)}.get(item["sku"])} for item in ITEMS]
    items.append({"sku": "new", "category": "tea", "size": 0, "replaces": "tea0", "ratio": 0.5})
    rows = [row for row in sales() if row["sku"] != "tea0" or row["day"] <= day(-30)]
    plain = {"sku": "new", "promo": 0.0, "price": 3.0}
    rows += [
        plain | {"day": day(t), "units": own * WEEKDAYS[day(t).weekday()] if t <= 0 else None}
        for t in range(-19 if own else 1, 15)
    ]
    return rows, items


@pytest.mark.parametrize(("own", "least", "most"), [(0, 45, 55), (150, 120, 155)])
def test_a_new_item_borrows_a_history_that_fades_and_an_ended_one_stops(tmp_path, own, least, most):
    found = run(tmp_path, *with_successor(own), item_keys=LIFE, stock={"on_hand": 0})
    expected = by_item(found.forecasts, "expected")
    assert least < expected["new"].mean() < most
    assert expected["new"][5] > 1.8 * expected["new"][0]
    assert not expected["tea0"].any() and list(expected["jam0"] > 0) == [True] * 3 + [False] * 11
    assert found.items.filter(sku="tea0")["status"].item() == "ended"
    orders = dict(found.orders["sku", "order_quantity"].rows())
    assert orders["tea0"] == 0 and orders["jam0"] == pytest.approx(expected["jam0"].sum(), rel=0.25)
    assert len(found.actuals.filter(sku="new")) == (20 if own else 0)
    assert not any("rows stop" in finding for finding in found.checks["finding"])


def test_a_like_items_later_sales_do_not_reach_an_earlier_origin(tmp_path):
    rows, items = with_successor(0)
    later = [row | {"units": 9000.0} if row["sku"] == "tea0" and row["day"] > day(-40) else row for row in rows]
    first, second = (
        csrl_duck.run(config(tmp_path, each, items, item_keys=LIFE, model=CHEAP), as_of=day(-40)).forecasts.filter(
            sku="new"
        )
        for each in (rows, later)
    )
    assert first.equals(second) and 40 < first["expected"].mean() < 80
