from datetime import date

import numpy as np
import pyarrow as pa
import pytest
from pytest import approx
from scipy import stats

from csrl_duck.cli.backtest import summary
from csrl_duck.commands.backtest import find_margins, run_backtest, savings_in
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError
from tests.orders.project import day, project, query, steady_sales

OWN = {"source": "own.parquet", "quantity": "plan"}
TWICE = {"origins": 2}


def test_the_incumbent_is_compared_on_the_same_periods_with_what_it_knew_then(tmp_path):
    # The cutoffs are days 23 and 26. Demand doubles after the last, which no forecast may notice.
    sales = [row | {"units": 20.0} if row["day"] > day(26) else row for row in steady_sales()]
    own = [
        {"sku": "a", "day": day(24), "made": day(20), "plan": 0},
        {"sku": "a", "day": day(24), "made": day(24), "plan": 13},
        {"sku": "a", "day": day(28), "made": day(27), "plan": 5},
        {"sku": "a", "day": day(28), "made": day(28), "plan": 20},
        {"sku": "b", "day": day(3), "made": day(1), "plan": 99},
        {"sku": "b", "day": day(4), "made": day(1), "plan": 99},
    ]
    config = project(tmp_path, {"sales": sales, "own": own}, incumbent=OWN | {"made_on": "made"}, backtest=TWICE)
    rule, theirs = savings = run_backtest(config, workers=1)
    assert query(config, "select distinct quantity from csrl.costs") == [(10,)]
    assert (rule.periods, rule.shortage_cost, rule.saving) == (18, 9 * 40, 0)
    assert (theirs.periods, theirs.shortage_cost, theirs.saving) == (2, 40, 23)
    assert query(config, "select date, quantity, cost from csrl.incumbent_costs order by date") == [
        (day(24), 13, 3),
        (day(28), 5, 60),
    ]
    stored = query(config, "select saving_low, saving_high from csrl.backtest_summary where rival = 'incumbent'")
    assert stored[0] == approx(stats.ttest_1samp([3, 20], 0).confidence_interval() * np.array(2))
    assert query(config, "select count from csrl.backtest_checks where finding like '%incumbent quantity'") == [(16,)]
    assert "Saved 23.00 (36.5%) against incumbent" in summary(savings)
    assert "could be chance" in summary(savings)


def test_monthly_sales_need_no_future_plans_and_a_standing_quantity_serves_every_period(tmp_path):
    sales = [
        {"sku": sku, "day": date(2020 + n // 12, n % 12 + 1, 1), "units": 10, "price": 2.0 + n % 2}
        for sku in "ab"
        for n in range(20)
    ]
    tables = {"sales": sales, "own": [{"sku": "a", "plan": 12}]}
    config = project(tmp_path, tables, sales={"known": "price"}, incumbent=OWN, backtest=TWICE)
    _, theirs = run_backtest(config, workers=1)
    assert (theirs.periods, theirs.saving) == (6, 12)
    assert query(config, "select distinct cutoff from csrl.costs order by 1") == [(date(2021, m, 1),) for m in (2, 5)]


def test_daily_quantities_are_summed_to_whole_weeks(tmp_path):
    own = [{"sku": "a", "day": day(n), "plan": 11} for n in range(52, 70)]
    tables = {"sales": steady_sales(70), "own": own}
    config = project(tmp_path, tables, forecast={"frequency": "week"}, incumbent=OWN, backtest={"origins": 1})
    run_backtest(config, workers=1)
    found = query(config, "select date, actual, quantity from csrl.incumbent_costs order by date")
    assert found == [(day(56), 70, 77), (day(63), 70, 77)]


@pytest.mark.parametrize(
    ("own", "message"),
    [
        ([(25, 1), (25, 2)], f"rows disagree about a on {day(25)}"),
        ([(25, -1)], "below 0"),
        ([(14, 70), (21, 70), (28, 70)], "at least 7 days apart"),
        ([(40, 1)], "no row is for an item and day that the backtest scores"),
    ],
)
def test_a_table_that_cannot_be_compared_is_refused(tmp_path, own, message):
    own = [{"sku": "a", "day": day(n), "plan": units} for n, units in own]
    with pytest.raises(InputError, match=message):
        run_backtest(project(tmp_path, {"sales": steady_sales(), "own": own}, incumbent=OWN), workers=1)


@pytest.mark.parametrize(("of_item", "of_week"), [(1, 0), (0, 1), (1, 0.3), (0, 0)])
def test_the_interval_covers_a_true_saving_of_zero_whatever_the_errors_share(of_item, of_week):
    random = np.random.default_rng(0)
    shape = trials, items, weeks, days = 300, 15, 4, 3
    saving = random.normal(size=shape) + of_item * random.normal(size=(trials, items, 1, 1))
    saving += of_week * random.normal(size=(trials, 1, weeks, 1))
    trial, item, week, weekday = np.indices(shape).reshape(4, -1)
    pairs = {"rival": trial.astype(str), "item": item, "cutoff": week, "date": week * days + weekday}
    rest = ("method", "covered", "rival_covered", "overstock_cost", "shortage_cost")
    pairs |= dict.fromkeys((*rest, "rival_overstock_cost", "rival_shortage_cost"), item * 0)
    with Workspace(1) as work:
        work.load("pairs", pa.table(pairs | {"saving": saving.ravel()}))
        find_margins(work, days)
        work.create("commands/backtest/backtest_summary")
        found = savings_in(work)
    assert 0.9 <= np.mean([each.saving_low <= 0 <= each.saving_high for each in found]) <= 1
    true_error = saving.sum(axis=(1, 2, 3)).std()
    assert np.median([each.saving_high - each.saving for each in found]) < 3.5 * true_error
