"""The benchmark's own arithmetic. The peers themselves are in another environment."""

from datetime import date

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from benchmarks.contest.contest import Contest
from benchmarks.contest.series import INTERVALS, at_critical_ratio, filled_history, from_intervals
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError

CONFIG = """
database = "shop.duckdb"
sales = { source = "sales", item = "sku", date = "day", demand = "units", available = "stocked" }
costs = { over = 1, under = 4 }
forecast = { horizon = 2 }
backtest = { origins = 1 }
publish = { snapshot = "bi.duckdb" }
"""


@pytest.fixture
def config(tmp_path):
    """Two items sell 5 a day until 30 January. Then `a` sells 8 and 3; `b` sells 5, then runs out."""
    later = {"a": [8, 3], "b": [5, 0]}
    rows = [
        {"sku": sku, "day": day.date(), "units": units, "stocked": units > 0}
        for sku in later
        for day, units in zip(pd.date_range("2024-01-01", periods=32), [5] * 30 + later[sku], strict=True)
    ]
    with duckdb.connect(tmp_path / "shop.duckdb") as db:
        db.from_arrow(pa.Table.from_pylist(rows)).create("sales")
    (tmp_path / "csrl.toml").write_text(CONFIG)
    return tmp_path / "csrl.toml"


def test_csrl_is_priced_on_later_uncapped_sales_and_leaves_the_project_alone(config):
    before = {file: file.read_bytes() for file in config.parent.iterdir()}
    with Workspace(1) as work:
        contest = Contest(work, config, [])
        [score] = contest.run(["recent_quantile"], warm_up=False)
    assert contest.origins == [date(2024, 1, 30)]
    assert (score.items, score.periods, score.cost) == (2, 3, pytest.approx((3 * 4 + 2 * 1 + 0) / 3))
    assert {file: file.read_bytes() for file in config.parent.iterdir()} == before


@pytest.mark.parametrize(("quantity", "cost_of_a"), [(5.4, 2.6 * 4 + 2.4), (5.6, 2 * 4 + 3)])
def test_a_peer_scores_the_cheaper_of_raw_and_rounded_and_gaps_go_to_the_rule(config, quantity, cost_of_a):
    class OnlyItemA(Contest):
        def _peer(self, name, items):
            days = [date(2024, 1, 31), date(2024, 2, 1)]
            return pa.table({"item": [0, 0], "date": days, "quantity": [quantity] * 2}), 1.0

    with Workspace(1) as work:
        [score] = OnlyItemA(work, config, []).run(["auto_ets"])
    assert (score.cost, score.by_rule) == (pytest.approx(cost_of_a / 3), 1)


@pytest.mark.parametrize(
    ("settings", "days"),
    [
        ([], {}),
        (["forecast.country=US"], {1: 2, 15: 2}),
        (["forecast.country=US", "forecast.frequency=week"], {1: 2, 15: 2}),
    ],
)
def test_the_peers_are_told_of_public_holidays(config, settings, days):
    with Workspace(1) as work:
        series = Contest(work, config, settings)._query("peer_series", items=None).df()
    assert series[series.holidays > 0].groupby(series.date.dt.day).holidays.sum().to_dict() == days


@pytest.mark.parametrize(
    ("setting", "cure"),
    [("backtest.origins=50", "--origins"), ("model.loss=qqc", "llc"), ("forecast.frequency=fortnight", "frequencies")],
)
def test_an_impossible_contest_is_refused(config, setting, cure):
    with Workspace(1) as work, pytest.raises(InputError, match=cure):
        Contest(work, config, [setting])


def test_intervals_are_read_at_each_critical_ratio():
    uniform = {
        f"m-{side}-{width}": 50 + sign * width / 2 for width in INTERVALS for side, sign in [("lo", -1), ("hi", 1)]
    }
    quantiles = from_intervals(pd.DataFrame({"item": range(4), "t": 1, "m": 50, **uniform}), "m")
    asked = at_critical_ratio(quantiles.assign(date=None, critical_ratio=[0.18, 0.5, 0.96, 0.999]))
    assert list(asked.quantity) == pytest.approx([18, 50, 96, 99])


def test_gaps_are_filled_from_the_same_item_and_never_below_sales():
    series = pd.DataFrame(
        {
            "item": [0, 0, 0, 0, 0, 1, 1],
            "t": [-3, -2, -1, 0, 1, -1, 0],
            "demand": [4, np.nan, 1, 6, np.nan, np.nan, 2],
            "capped": [False, False, True, True, False, False, False],
        }
    )
    assert list(filled_history(series).demand) == [4, 4, 4, 6, 2, 2]
