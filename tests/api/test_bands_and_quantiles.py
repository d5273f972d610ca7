"""The functions and arguments that tell of more than the quantity."""

import duckdb
import pytest

import csrl_duck
from tests.api.shop import COLUMNS

CALL = f"'sales', item_col := ['store', 'sku'], {COLUMNS}, method := 'recent_quantile'"
NAMED = {"item_col": ["store", "sku"], "date_col": "day", "demand_col": "units", "method": "recent_quantile"}


def test_without_costs_the_quantity_is_the_median_and_the_band_is_as_wide_as_asked(db):
    quantiles = db.sql(f"from csrl_quantiles({CALL})").pl()

    def at(level):
        return quantiles.filter(level=level)["quantity"].to_list()

    for extra, low, high in (("", 0.1, 0.9), (", confidence_level := 0.95", 0.025, 0.975)):
        found = db.sql(f"from csrl_forecast({CALL}{extra})").pl()
        assert [found[name].to_list() for name in ("low", "quantity", "high")] == [at(low), at(0.5), at(high)]
    assert at(0.975) != at(0.9)
    assert found["item_key"][0] == "north / 7"
    assert csrl_duck.run(db.table("sales").pl(), **NAMED, horizon=3, confidence_level=0.95).forecasts.equals(
        found.drop("origin")
    )


@pytest.mark.parametrize("level", ["95", "0", "'wide'", "true"])
def test_an_impossible_confidence_level_is_refused(db, level):
    with pytest.raises(duckdb.Error, match=r"confidence_level is .*at most 0\.998"):
        db.sql(f"from csrl_forecast({CALL}, confidence_level := {level})").fetchall()


def test_anomalies_need_no_horizon_and_no_plans(db):
    found = db.sql("""
        with spiked as (
            select sku as action, day, promo, if(day = '2024-02-10' and sku = 7, 5000, units) as units
            from sales where store = 'north' and units is not null
        )
        select action, date::varchar, actual, expected < 50, kind, csrl_action is not null
        from csrl_anomalies(
            'spiked', item_col := 'action', date_col := 'day', demand_col := 'units', known_cols := 'promo'
        )
    """)
    assert found.fetchall() == [(7, "2024-02-10", 5000, True, "freak", True)]


def test_drivers_and_the_joined_series_agree_with_the_forecast(db):
    series = db.sql(f"from csrl_actuals_and_forecasts({CALL})").pl()
    past, future = series.filter(series["kind"].is_null()), series.filter(kind="future")
    assert [(len(past), past["actual"].sum())] == db.sql("select count(units), sum(units) from sales").fetchall()
    summed = db.sql(f"select item_key, date, sum(units) as units from csrl_drivers({CALL}) group by all order by all")
    assert summed.pl()["units"].to_list() == pytest.approx(future["expected"].to_list())
    assert len(future) == 12


def test_accuracy_scores_the_periods_that_were_held_back(db):
    scored = db.sql(f"""
        select count(*), bool_and(actual = units and absolute_error = abs(expected - units))
        from csrl_accuracy({CALL}, origins := 1) as scored
        join (select store, sku, day as date, units from sales) using (store, sku, date)
        where date > cutoff
    """)
    assert scored.fetchall() == [(12, True)]
