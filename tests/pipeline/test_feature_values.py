"""Every class of feature against NumPy, worked out row by row from the input."""

import calendar
from datetime import date, timedelta

import holidays
import numpy as np
import pytest
from scipy.stats import truncnorm

from csrl_duck.engine.steps import run
from csrl_duck.frequency import DAY
from csrl_duck.pipeline.features.feature_set import choose_features
from csrl_duck.pipeline.features.history import example_steps, first_history
from csrl_duck.pipeline.fit.own_models import build_examples
from tests.pipeline.panels import configure, day, month, read, rows, staged

HORIZON, SPAN = 9, DAY
LENGTHS = {"old": 420, "young": 40, "other": 120, "two_days": 2}
CLUSTERS = {"old": "a", "young": "a", "other": "b", "two_days": "b"}
HOLIDAYS = holidays.country_holidays("US")


def generate():
    rng, items = np.random.default_rng(1), {}
    for sku, days in LENGTHS.items():
        item = {name: rng.poisson(mean, days) + 1.0 for name, mean in (("views", 90), ("ads", 20), ("ordered", 6))}
        item["units"] = rng.poisson(4, days) * (rng.random(days) < 0.8) * 1.0
        item["units"][:2] = 3, 5
        item["price"] = rng.choice([2.0, 2.5, 3.0], days + HORIZON)
        item["in_stock"] = np.ones(days)
        items[sku] = item
    items["old"]["units"][[100, 400, 401]] = np.nan
    items["other"]["in_stock"][rng.choice(np.arange(5, 120), 15, replace=False)] = 0
    return items


ITEMS = generate()


def mean(values):
    values = np.asarray(values, float)
    return np.nanmean(values) if np.isfinite(values).any() else np.nan


def smoothed(values, speed):
    weights = (1 - SPAN.smoothing[speed]) ** np.arange(len(values))[::-1] * np.isfinite(values)
    return np.nansum(values * weights) / weights.sum() if weights.any() else np.nan


def back(values, periods):
    return values[-1 - periods] if periods < len(values) else np.nan


def until(values, sku, t):
    return values[: max(LENGTHS[sku] + t, 0)]


def lifted(item):
    """Capped sales count as about the mean of a normal demand above them; a capped zero is unknown."""
    free = np.where(item["in_stock"] == 1, item["units"], np.nan)
    demand = item["units"].copy()
    for i in np.flatnonzero(item["in_stock"] == 0):
        usual, spread = mean(window := free[max(i - 27, 0) : i + 1]), np.nanstd(window, ddof=1)
        lift = (demand[i] + usual + np.hypot(demand[i] - usual, spread * np.sqrt(8 / np.pi))) / 2
        assert lift == pytest.approx(truncnorm.mean((demand[i] - usual) / spread, np.inf, usual, spread), rel=0.2)
        demand[i] = lift if demand[i] else np.nan
    return demand


DEMAND = {sku: lifted(item) for sku, item in ITEMS.items()}


def scale_of(demand):
    return smoothed(demand, "level") + 0.1 * mean(demand)


def group_index(members):
    """Each period's mean over the members of their demand as a multiple of their mean so far."""
    indices = np.full((len(members), max(LENGTHS.values())), np.nan)
    for index, sku in zip(indices, members, strict=True):
        demand = DEMAND[sku]
        index[-len(demand) :] = [min(demand[i] / mean(demand[: i + 1]), 10) for i in range(len(demand))]
    return np.array([mean(period) for period in indices.T])[-max(LENGTHS[sku] for sku in members) :]


GROUPS = {name: [sku for sku in ITEMS if name in (CLUSTERS[sku], "all")] for name in ("all", "a", "b")}
INDICES = {name: group_index(members) for name, members in GROUPS.items()}


class Example:
    def __init__(self, sku, t, step):
        self.sku, self.t, self.step, self.date = sku, t, step, day(t)
        self.demand = until(DEMAND[sku], sku, t - step)
        self.scale = scale_of(self.demand)
        self.weekday_t = max(earlier for earlier in range(t, t - 22, -7) if earlier <= t - step)

    def seen(self, column):
        return until(ITEMS[self.sku][column], self.sku, self.t - self.step)

    def weekdays(self):
        return {
            "weekday": self.date.isoweekday(),
            "weekend": self.date.weekday() >= 5,
            "holidays": self.date in HOLIDAYS,
            "holidays_next": day(self.t + 1) in HOLIDAYS,
        }

    def periodic_terms(self):
        weekday = until(DEMAND[self.sku], self.sku, self.weekday_t)
        around_last_year = until(DEMAND[self.sku], self.sku, self.t - 364 + 3)
        around = mean(around_last_year[-7:]) if len(around_last_year) > 3 else np.nan
        month_length = calendar.monthrange(self.date.year, self.date.month)[1]
        return {
            "steps_ahead": np.log(self.step),
            "week_sin_1": np.sin(2 * np.pi * self.date.isoweekday() / 7),
            "week_cos_2": np.cos(4 * np.pi * self.date.isoweekday() / 7),
            "month_cos_1": np.cos(2 * np.pi * self.date.day / month_length),
            "year_sin_1": np.sin(2 * np.pi * self.date.timetuple().tm_yday / 365.25),
            "same_weekday_last": back(weekday, 0) / self.scale,
            "same_weekday_mean": mean(weekday[::-7][:4]) / self.scale,
            "weekday_profile": mean(weekday[::-7][:13]) / mean(weekday[-91:]),
            "last_year": around / self.scale,
        }

    def transaction_records(self):
        demand = self.demand
        in_units = {
            "demand_last": back(demand, 0),
            "demand_lag_1": back(demand, 1),
            "demand_lag_2": back(demand, 2),
            "demand_mean_7": mean(demand[-7:]),
            "demand_mean_28": mean(demand[-28:]),
            "demand_fast_mean": smoothed(demand, "fast"),
            "demand_slow_mean": smoothed(demand, "slow"),
            "demand_lifetime_mean": mean(demand),
            "demand_typical": smoothed(np.sqrt(demand), "level") ** 2,
            "demand_min_7": np.nanmin(demand[-7:]),
            "demand_max_28": np.nanmax(demand[-28:]),
        }
        return {name: value / self.scale for name, value in in_units.items()} | {
            "demand_level": np.log(self.scale),
            "zeros_28": np.sum(demand[-28:] == 0) / np.isfinite(demand[-28:]).sum(),
            "since_sale": np.log(np.isfinite(demand[np.flatnonzero(demand > 0)[-1] :]).sum()),
        }

    def customer_behaviour(self):
        views = self.seen("views")
        usual = smoothed(views, "level")
        return {"views_last": views[-1] / usual, "views_mean_7": mean(views[-7:]) / usual}

    def channel_of_visitors(self):
        return {"ads_share_of_views": self.seen("ads")[-7:].sum() / self.seen("views")[-7:].sum()}

    def traffic_funnel(self):
        return {"ordered_per_views": self.seen("ordered")[-7:].sum() / self.seen("views")[-7:].sum()}

    def lost_sales(self):
        return {
            "ordered_less_units": (mean(self.seen("ordered")[-7:]) - mean(self.demand[-7:])) / self.scale,
            "out_of_stock_last": 1 - self.seen("in_stock")[-1],
            "out_of_stock_28": 1 - mean(self.seen("in_stock")[-28:]),
        }

    def plans(self):
        planned, seen = until(ITEMS[self.sku]["price"], self.sku, self.t), self.seen("price")
        return {
            "price": planned[-1],
            "price_vs_usual": (planned[-1] - smoothed(seen, "level")) / planned.max(),
            "price_vs_last": (planned[-1] - seen[-1]) / planned.max(),
            "price_change": (planned[-1] - planned[-2]) / planned.max(),
        }

    def cluster_aggregates(self):
        found = {}
        for name, group in (("all_items", "all"), ("cluster", CLUSTERS[self.sku])):
            index = INDICES[group][: len(INDICES[group]) + self.t - self.step]
            found[f"{name}_last"] = index[-1] / smoothed(index, "level")
            found[f"{name}_trend"] = smoothed(index, "fast") / smoothed(index, "level")
            prices = [until(ITEMS[sku]["price"], sku, self.t) for sku in GROUPS[group]]
            found[f"{name}_price"] = mean([(p[-1] - smoothed(p, "level")) / p.max() for p in prices if len(p)])
        return found


CLASSES = (
    "weekdays",
    "periodic terms",
    "transaction records",
    "customer behaviour",
    "channel of visitors",
    "traffic funnel",
    "lost sales",
    "plans",
    "cluster aggregates",
)


@pytest.fixture(scope="module")
def built():
    sales = [row for sku, item in ITEMS.items() for row in rows(sku, **item)]
    tables = {
        "sales": [row | {"in_stock": row["in_stock"] != 0} for row in sales],
        "items": [{"sku": sku, "family": family} for sku, family in CLUSTERS.items()],
    }
    config = configure(
        sales={"known": "price", "past": ["views", "ads", "ordered"], "available": "in_stock"},
        items={"source": "items", "cluster": "family"},
        forecast={"horizon": HORIZON, "country": "US"},
        features={"funnel": ["views", "ordered"], "channels": {"views": "ads"}, "lost_sales": {"ordered": "units"}},
    )
    return build(tables, config)


def build(tables, config):
    with staged(tables, config) as panel:
        features = choose_features(panel, panel.horizon, effects=False)
        history = first_history(panel, config.model, features)
        build_examples(past := history.schema("past"), panel, features, draws=2)
        run(future := history.schema("future"), "predict/example_keys", *example_steps(panel, features), first_origin=0)
        return read(past, "examples") + read(future, "examples"), {each.name: each.kind for each in features.each}


@pytest.fixture(scope="module")
def examples(built):
    sample = [row for number, row in enumerate(built[0]) if number % 4 == 0 or row["split"] == "future"]
    return [(row, Example(row["sku"], row["t"], row["step"])) for row in sample]


@pytest.mark.parametrize("kind", CLASSES)
def test_a_class_of_features_equals_numpy(built, examples, kind):
    expected = [getattr(example, kind.replace(" ", "_"))() for _, example in examples]
    for name in expected[0]:
        found = np.array([row[name] for row, _ in examples], float)
        np.testing.assert_allclose(found, [row[name] for row in expected], rtol=1e-4, atol=1e-5, err_msg=name)
        assert np.nanstd(found) > 0, name
        assert built[1][name] == kind


def test_the_seasons_of_several_years_equal_numpy():
    units = np.random.default_rng(3).poisson(50, 90) + 1.0
    found, _ = build({"sales": rows("a", units, dated=month)}, configure(forecast={"horizon": 14}))
    scales = np.array(
        [np.average(units[:n], weights=0.8 ** -np.arange(n)) + 0.1 * units[:n].mean() for n in range(1, 91)]
    )
    year_means = np.array([units[n - 12 : n].mean() if n >= 12 else np.nan for n in range(1, 91)])

    def season(levels, target, origin):
        earlier = [back for back in range(12, 120, 12) if target - back <= origin][:5]
        known = np.array([back for back in earlier if back <= origin and np.isfinite(levels[origin - back])], int)
        weights = 0.8 ** (known / 12)
        return weights @ units[target - known] / (weights @ levels[origin - known]) if len(known) else np.nan

    periods = [(89 + row["t"], 89 + row["t"] - row["step"]) for row in found]
    expected = {
        "years_change": [season(scales, *pair) for pair in periods],
        "season_of_year": [
            season(year_means, t, origin) * year_means[origin] / scales[origin] for t, origin in periods
        ],
    }
    for name, values in expected.items():
        assert np.isfinite(values).sum() > 100
        np.testing.assert_allclose(np.array([row[name] for row in found], float), values, rtol=1e-4, err_msg=name)


def test_no_class_goes_unchecked(built):
    assert set(built[1].values()) == set(CLASSES)


def test_the_target_is_demand_over_the_level_at_the_origin(examples):
    for row, example in examples:
        assert row["target_scale"] == pytest.approx(example.scale)
        if row["split"] == "future":
            assert row["target"] is None
        else:
            sold = until(ITEMS[row["sku"]]["units"], row["sku"], row["t"])[-1]
            assert row["target"] == pytest.approx(sold / example.scale)


def test_every_known_period_after_the_first_is_a_target_and_no_other(built):
    for sku, item in ITEMS.items():
        informative = np.isfinite(item["units"]) & ((item["in_stock"] == 1) | (item["units"] > 0))
        periods = np.arange(1 - LENGTHS[sku], 1)
        found = {row["t"] for row in built[0] if (row["sku"], row["split"]) == (sku, "train")}
        assert found == set(periods[informative][1:])


def test_a_lag_beyond_the_history_is_null_and_not_another_items(built):
    future = [row for row in built[0] if (row["sku"], row["split"]) == ("two_days", "future")]
    assert [(row["demand_lag_2"], row["last_year"]) for row in future] == [(None, None)] * HORIZON


@pytest.mark.parametrize(
    ("frequency", "last_sale", "count"),
    [("day", date(2023, 12, 30), 1), ("week", date(2023, 12, 17), 2), ("month", date(2023, 11, 30), 1)],
)
def test_the_last_period_forecast_knows_the_holidays_that_follow_it(frequency, last_sale, count):
    sales = [{"sku": "a", "day": last_sale - timedelta(back), "units": 3} for back in range(100)]
    found, _ = build({"sales": sales}, configure(forecast={"country": "DE", "frequency": frequency, "horizon": 1}))
    assert [row["holidays_next"] for row in found if row["split"] == "future"] == [count]
