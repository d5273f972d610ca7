"""A bakery whose hourly rates are known. It is open from 7 to 17, and until 13 on Saturdays."""

from datetime import date, datetime, time, timedelta

import duckdb
import numpy as np
import polars as pl
import pytest
from scipy.stats import poisson

import csrl_duck
from csrl_duck.errors import InputError

ORIGIN, HOURS = date(2024, 6, 30), np.arange(24)
SHAPES = {"roll": np.exp(-0.25 * HOURS), "cake": np.exp(0.2 * HOURS), "loaf": np.ones(24)}
NAMED = {"item_col": "sku", "date_col": "at", "demand_col": "units", "horizon": 7, "over_cost": 1, "under_cost": 3}
QUICK = NAMED | {"method": "recent_quantile"}


def rates(sku, day, closing=17):
    shape = SHAPES[sku] * (HOURS >= 7) * ((13 if day.weekday() == 5 else closing) > HOURS)
    return 100 * shape / shape.sum()


def sales(days=140, rates=rates, supply=lambda sku, day: np.inf, origin=ORIGIN, skus=SHAPES):
    rng, rows = np.random.default_rng(0), []
    for sku in skus:
        for day in (origin - timedelta(back) for back in range(days)):
            wanted = rng.poisson(rates(sku, day)).cumsum()
            sold = np.diff(np.minimum(wanted, supply(sku, day)), prepend=0)
            in_stock = bool(wanted[-1] <= supply(sku, day))
            rows += [
                (sku, datetime.combine(day, time(hour, 20)), int(units), in_stock)
                for hour, units in enumerate(sold)
                if units
            ]
    return pl.DataFrame(rows, ["sku", "at", "units", "in_stock"], orient="row")


def shares(results, sku, day):
    expected = results.part_forecasts.filter(sku=sku, date=day)["expected"].to_numpy()
    return expected / expected.sum()


MONDAY, SATURDAY = ORIGIN + timedelta(1), ORIGIN + timedelta(6)


@pytest.fixture(scope="module")
def hourly():
    return csrl_duck.run(sales(), **NAMED, parts="hour")


def test_each_item_has_its_own_profile_within_that_days_hours(hourly):
    for sku in SHAPES:
        for day in (MONDAY, SATURDAY):
            assert shares(hourly, sku, day) == pytest.approx(rates(sku, day) / 100, abs=0.025)
            assert ((shares(hourly, sku, day) == 0) == (rates(sku, day) == 0)).all()


def test_the_parts_add_up_to_the_day_which_is_as_without_them(hourly):
    summed = hourly.part_forecasts.group_by("sku", "date").agg(pl.sum("expected")).sort("sku", "date")
    assert summed["expected"].to_list() == pytest.approx(hourly.forecasts["expected"].to_list(), rel=1e-9)
    assert hourly.forecasts.equals(csrl_duck.run(sales(), **NAMED, sum_rows=True).forecasts)


def test_quantities_and_bands_are_those_of_the_true_distribution(hourly):
    parts = hourly.part_forecasts
    truth = np.array([rates(sku, starts.date())[starts.hour] for sku, starts in parts.select("sku", "starts").rows()])
    for column, level in (("low", 0.1), ("quantity", 0.75), ("high", 0.9)):
        errors = (parts[column].to_numpy() - poisson.ppf(level, truth))[truth > 0]
        assert abs(errors.mean()) < 0.5 and np.abs(errors).max() <= 3
    assert hourly.part_quantiles.filter(level=0.75)["quantity"].equals(parts["quantity"])


def test_sales_of_several_units_widen_the_band(hourly):
    dozens = sales(rates=lambda sku, day: rates(sku, day) / 10).with_columns(pl.col("units") * 10)
    wide, narrow = (
        each.part_forecasts.filter(sku="loaf") for each in (csrl_duck.run(dozens, **NAMED, parts="hour"), hourly)
    )
    assert (wide["high"] - wide["low"]).sum() / (narrow["high"] - narrow["low"]).sum() == pytest.approx(
        10**0.5, rel=0.25
    )


def test_chance_in_a_few_weeks_of_bulk_sales_is_no_profile():
    sold = sales(28, lambda sku, day: rates(sku, MONDAY) / 5, skus=["loaf"])
    sold = sold.with_columns(pl.col("units") * np.random.default_rng(0).choice([5, 12, 24], len(sold)))
    results = csrl_duck.run(sold, **QUICK, parts="hour")
    found = np.array([shares(results, "loaf", ORIGIN + timedelta(t))[7:17] for t in range(1, 8)])
    # One weekday's own four days would be 0.04 off.
    assert np.sqrt(((found - 0.1) ** 2).mean()) < 0.025


def test_large_volumes_get_no_wider_a_band_than_they_need():
    results = csrl_duck.run(sales(56, lambda sku, day: rates(sku, MONDAY) * 1000, skus=["loaf"]), **QUICK, parts="hour")
    widths = (results.part_forecasts["high"] - results.part_forecasts["low"]).filter(
        results.part_forecasts["expected"] > 0
    )
    assert widths.mean() == pytest.approx(2 * 1.28 * 10_000**0.5, rel=0.25)


@pytest.mark.parametrize("flag", [{"available_col": "in_stock"}, {}], ids=["flagged", "not flagged"])
def test_days_that_sold_out_do_not_make_afternoons_quiet(flag):
    sold = sales(supply=lambda sku, day: 55 if sku == "loaf" and day.toordinal() % 3 else np.inf)
    found = shares(csrl_duck.run(sold, **QUICK, **flag, parts="hour"), "loaf", MONDAY)
    assert found[13:].sum() == pytest.approx(0.4, abs=0.03)


def test_a_lone_item_that_has_sold_out_for_weeks_is_not_taken_to_close_early():
    sold = sales(supply=lambda _, day: 55 if (ORIGIN - day).days < 28 else np.inf, skus=["loaf"])
    found = shares(csrl_duck.run(sold, **QUICK, available_col="in_stock", parts="hour"), "loaf", MONDAY)
    assert found[13:].sum() == pytest.approx(0.4, abs=0.03)


@pytest.mark.parametrize(("before", "now"), [(17, 15), (15, 17)])
def test_new_opening_hours_are_learnt_within_three_weeks(before, now):
    sold = sales(rates=lambda sku, day: rates(sku, day, now if (ORIGIN - day).days < 21 else before))
    found = shares(csrl_duck.run(sold, **QUICK, parts="hour"), "loaf", MONDAY)
    assert found == pytest.approx(rates("loaf", MONDAY, now) / 100, abs=0.03)


def test_a_young_item_leans_on_its_group_and_a_store_keeps_its_own_hours():
    early = sales(rates=lambda sku, day: rates(sku, day, 12), skus=["loaf"]).with_columns(store=pl.lit("early"))
    young = pl.DataFrame({"sku": "bun", "at": [datetime.combine(ORIGIN, time(9))], "units": [1], "in_stock": True})
    sold = pl.concat(
        [early, young.with_columns(store=pl.lit("early")), sales(skus=["loaf"]).with_columns(store=pl.lit("late"))]
    )
    results = csrl_duck.run(sold, **QUICK | {"item_col": ["store", "sku"]}, parts="hour")
    found = shares(results, "bun", MONDAY)
    assert (found[7:12] > 0.1).all() and found[12:].sum() == 0


@pytest.mark.parametrize(("change", "hours"), [(date(2024, 3, 31), 0), (date(2024, 10, 27), 2)])
def test_the_hour_that_the_clocks_skip_or_repeat(change, hours):
    sold = sales(56, lambda *_: np.full(24, 200), origin=change - timedelta(1), skus=["loaf"])
    sold = sold.with_columns(pl.col("at").dt.replace_time_zone("Europe/Berlin").dt.convert_time_zone("UTC"))
    results = csrl_duck.run(sold, **QUICK, parts="hour", timezone="Europe/Berlin")
    day = results.part_forecasts.filter(date=change)
    by_hour = {starts.hour: units for starts, units in day.select("starts", "expected").rows()}
    assert len(day) == 23 + bool(hours) and by_hour.get(2, 0) == pytest.approx(hours * by_hour[5], rel=0.08)
    assert day["expected"].sum() == pytest.approx(results.forecasts["expected"][0])


def test_two_bakes_from_a_till_with_a_column_of_times_in_sql_and_stored(tmp_path):
    till = sales().select("sku", "units", day=pl.col("at").dt.date(), clock=pl.col("at").dt.strftime("%I:%M %p"))
    till.write_csv(tmp_path / "till.csv")
    config = {
        "database": str(tmp_path / "results.duckdb"),
        "sales": {
            "source": str(tmp_path / "till.csv"),
            "item": "sku",
            "date": "day",
            "time": "clock",
            "demand": "units",
        },
        "costs": {"over": 1, "under": 3},
        "forecast": {"horizon": 7, "parts": ["6:00", "13:00"]},
    }
    results = csrl_duck.run(config)
    assert shares(results, "loaf", MONDAY) == pytest.approx([0.6, 0.4], abs=0.02)
    assert results.checks.filter(severity="warning").is_empty()
    with duckdb.connect(config["database"]) as db:
        csrl_duck.register(db)
        for table in ("part_forecasts", "part_quantiles"):
            assert db.sql(f"select * exclude (run_id) from csrl.{table} order by all").pl().equals(results[table])
            called = db.sql(f"from csrl_{table}('{tmp_path / 'till.csv'}', model_table := 'csrl.model')").pl()
            assert called.drop("origin").equals(results[table])


@pytest.mark.parametrize("clock", [pl.col("at").dt.hour(), pl.col("at").dt.time()], ids=["hour", "time"])
def test_a_typed_column_of_times(clock):
    found = csrl_duck.run(
        sales(14).with_columns(clock=clock, at=pl.col("at").dt.date()), **QUICK, time_col="clock", parts="hour"
    )
    assert found.part_forecasts.equals(csrl_duck.run(sales(14), **QUICK, parts="hour").part_forecasts)


def test_later_sales_are_not_seen():
    later = sales(rates=lambda sku, day: rates(sku, day, 23 if day > ORIGIN - timedelta(14) else 17))
    found = csrl_duck.run(later, **QUICK, parts="hour", as_of=ORIGIN - timedelta(14))
    assert found.part_forecasts.filter(pl.col("starts").dt.hour() >= 17)["expected"].sum() == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"frequency": "hour"}, 'set parts = "hour"'),
        ({"parts": "hour", "frequency": "week"}, "splits days"),
        ({"parts": ["13:00", "06:00"]}, "times of day in order"),
        ({"parts": "minute"}, 'must be "hour"'),
        ({"parts": "hour", "date_col": "day"}, "'day' has no times of day"),
    ],
)
def test_mistakes_are_named(options, message):
    with pytest.raises(InputError, match=message):
        csrl_duck.run(sales(14).with_columns(day=pl.col("at").dt.date()), **QUICK | options)
