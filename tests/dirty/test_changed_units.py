"""Night after night: a change of units stops the job until it is repaired or forced, and real peaks and dips do not."""

from datetime import date, timedelta

import numpy as np
import pyarrow as pa
import pytest

from csrl_duck.commands import run as job
from csrl_duck.config import parse_config
from csrl_duck.errors import InputError

HISTORY = 70
GOES, STOPS = "goes", "stops"


class Shop:
    """Steady items, whose night `n` has the sales of the first `n` periods after the history."""

    items_per_store = 4

    def __init__(self, folder, items=12, mean=20, stride=1, history=HISTORY, first=date(2024, 3, 4), **sections):
        self.rng = np.random.default_rng(0)
        self.mean, self.stride, self.history, self.first = mean, stride, history, first
        self.units = self.rng.poisson(mean, (items, history + 70)).astype(float)
        self.new = self.units[:, history:]
        self.promoted = np.zeros_like(self.units)
        settings = {
            "sales": {"source": "sales", "item": ["store", "sku"], "date": "day", "demand": "units"},
            "costs": {"over": 1, "under": 4},
            "forecast": {"horizon": 7},
            "model": {"method": "recent_quantile"},
        }
        self.config = parse_config({name: keys | sections.get(name, {}) for name, keys in settings.items()}, folder)

    def really_sells(self, factor, periods):
        self.new[:, periods] = self.rng.poisson(factor * self.mean, self.new[:, periods].shape)

    def run(self, night, **options):
        end = self.history + night
        item, period = np.indices((len(self.units), end + 7)).reshape(2, -1)
        units = self.units[item, period]
        sales = {
            "store": item // self.items_per_store,
            "sku": item % self.items_per_store,
            "day": [self.first + timedelta(int(self.stride * number)) for number in period],
            "units": pa.array(units, mask=period >= end),
            "promoted": self.promoted[item, period],
        }
        return job.run(self.config, workers=1, frames={"sales": pa.table(sales).filter(~np.isnan(units))}, **options)

    def nights(self, *nights, **options):
        return [self._verdict(night, **options) for night in nights]

    def _verdict(self, night, **options):
        try:
            self.run(night, **options)
        except InputError as error:
            self.message = str(error)
            assert "Have the units changed?" in self.message
            return STOPS
        return GOES


def test_a_feed_in_cases_stops_from_the_second_night_until_it_is_repaired(tmp_path):
    shop = Shop(tmp_path)
    shop.new /= 24
    assert shop.nights(0, 1, 2, 3, 40, refresh=True) == [GOES, GOES, STOPS, STOPS, STOPS]
    assert "times less than usual from 2024-05-13 to 2024-06-21" in shop.message
    shop.new *= 24
    assert shop.run(41).units == pytest.approx(12 * 7 * 20, rel=0.1)


@pytest.mark.parametrize(
    ("convert", "options"),
    [
        (lambda units: np.round(units / 24), {}),
        (lambda units: units / 12, {}),
        (lambda units: np.round(units / 6), {}),
        (lambda units: units * 6, {}),
        (lambda units: units * 1000, {}),
        (lambda units: units * 24, {"mean": 0.7}),
        (lambda units: units / 24, {"items": 1}),
        (lambda units: units * 24, {"items": 1}),
        (lambda units: units / 6, {"items": 3}),
        (lambda units: units / 12, {"stride": 7, "mean": 140}),
    ],
    ids=["whole cases", "dozens", "sixes", "from sixes", "grams", "slow", "one item", "one up", "three", "weekly"],
)
def test_other_units_stop_the_second_night_at_the_latest(tmp_path, convert, options):
    shop = Shop(tmp_path, **options)
    shop.new[:] = convert(shop.new)
    shop.nights(0, 1)
    assert shop.nights(2) == [STOPS]


@pytest.mark.parametrize("factor", [1 / 24, 6])
def test_one_store_in_other_units_is_named(tmp_path, factor):
    shop = Shop(tmp_path, items=24)
    shop.new[4:8] *= factor
    assert shop.nights(0, 1, 2) == [GOES, GOES, STOPS]
    assert "most items of store 1 sold" in shop.message


def test_a_store_is_checked_in_a_catalogue_that_is_judged_by_a_sample(tmp_path):
    shop = Shop(tmp_path, items=8000)
    shop.items_per_store = 10
    shop.new[10:20] /= 24
    assert shop.nights(0, 2) == [GOES, STOPS]
    assert "most items of store 1 sold" in shop.message


def test_a_late_feed_is_checked_when_it_arrives(tmp_path):
    shop = Shop(tmp_path)
    in_cases = shop.new[:4] / 24
    shop.new[:4] = np.nan
    assert shop.nights(10) == [GOES]
    shop.new[:4] = in_cases
    assert shop.nights(11) == [STOPS]


def test_days_in_cases_stop_the_week_that_they_are_summed_to(tmp_path):
    shop = Shop(tmp_path, forecast={"frequency": "week", "horizon": 1})
    shop.new[:, 4:] /= 24
    assert shop.nights(0, 7) == [GOES, STOPS]


@pytest.mark.parametrize(("factor", "days"), [(1 / 24, 10), (1000, 2)])
def test_a_feed_that_changes_back_must_still_be_repaired(tmp_path, factor, days):
    shop = Shop(tmp_path)
    shop.new[:, :days] *= factor
    assert shop.nights(0, days + 2) == [GOES, STOPS]


@pytest.mark.parametrize(("factor", "forced"), [(1 / 24, 2), (1000, 1)])
def test_later_nights_pass_after_force_but_the_next_change_does_not(tmp_path, factor, forced):
    shop = Shop(tmp_path)
    shop.new *= factor
    shop.new[:, 31:] *= 24
    assert shop.nights(0, forced) + shop.nights(forced, force=True) == [GOES, STOPS, GOES]
    assert shop.nights(forced, forced + 1, forced + 2, 7, 28, 29, 31, 32) == [GOES] * 7 + [STOPS]


@pytest.mark.parametrize(("factor", "days"), [(15, 1), (15, 3), (1 / 15, 1), (1 / 15, 3)])
def test_a_real_peak_or_dip_passes_once_a_later_day_is_normal(tmp_path, factor, days):
    shop = Shop(tmp_path)
    shop.really_sells(factor, slice(days))
    shop.nights(0, days)
    assert shop.nights(days + 1, days + 2) == [GOES, GOES]


@pytest.mark.parametrize("factor", [0, 3, 6])
def test_a_week_of_closure_or_promotion_trips_no_guard(tmp_path, factor):
    shop = Shop(tmp_path, first=date(2024, 10, 14))
    shop.really_sells(factor, slice(7))
    shop.new[shop.new == 0] = np.nan
    assert shop.nights(0, 2, 7, 9) == [GOES] * 4


def test_a_trickle_over_christmas_trips_no_guard(tmp_path):
    shop = Shop(tmp_path, first=date(2024, 12, 25) - timedelta(HISTORY))
    shop.really_sells(0.08, slice(2))
    assert shop.nights(0, 1, 2, 3) == [GOES] * 4


def test_a_trickle_that_few_items_share_is_no_change_of_units(tmp_path):
    shop = Shop(tmp_path, first=date(2024, 12, 25) - timedelta(HISTORY))
    shop.new[:, :2] = np.arange(12)[:, None] % 2
    assert shop.nights(0, 2) == [GOES] * 2


def test_quiet_weekends_trip_no_guard(tmp_path):
    shop = Shop(tmp_path, mean=200)
    shop.units[:, np.arange(shop.units.shape[1]) % 7 >= 5] //= 8
    assert shop.nights(5, 7) == [GOES] * 2


@pytest.mark.parametrize(
    ("items", "which", "factor"),
    [(100, range(0, 100, 3), 1e-3), (100, range(4), 30), (8, [0, 4], 30)],
    ids=["a third, scattered", "a small share of many", "one product in two stores"],
)
def test_items_that_are_too_few_for_a_store_trip_no_guard(tmp_path, items, which, factor):
    shop = Shop(tmp_path, items=items)
    shop.new[list(which)] *= factor
    assert shop.nights(0, 2) == [GOES] * 2


def test_two_small_days_of_an_uneven_item_trip_no_guard(tmp_path):
    shop = Shop(tmp_path, items=1)
    shop.units[:] = shop.rng.lognormal(5, 1.5, shop.units.shape).round() + 1
    shop.new[:] = 8
    assert shop.nights(0, 2) == [GOES] * 2


def test_holidays_that_were_excused_do_not_make_cases_the_usual_level(tmp_path):
    shop = Shop(tmp_path, first=date(2021, 12, 24) - timedelta(HISTORY), forecast={"country": "GB"})
    shop.new[:] = np.round(shop.new / 24)
    # The 24th to the 28th are holidays, so the second ordinary day is the 30th.
    assert shop.nights(*range(10))[7:] == [STOPS] * 3


def test_a_peak_that_came_a_year_ago_trips_no_guard(tmp_path):
    shop = Shop(tmp_path, history=430, first=date(2023, 1, 2))
    shop.really_sells(15, slice(2))
    shop.units[:, 430 - 360 : 430 - 358] *= 15
    assert shop.nights(0, 1, 2) == [GOES] * 3


def test_a_promotion_that_was_forecast_trips_no_guard(tmp_path):
    shop = Shop(tmp_path, sales={"known": "promoted"}, model={"method": "auto"})
    for first in (10, 26, 41, 55, HISTORY):
        shop.promoted[:, first : first + 2] = 1
    shop.units *= 1 + 5 * shop.promoted
    assert shop.nights(0, 1, 2) == [GOES] * 3


@pytest.mark.parametrize("days", [1, 3])
def test_the_forecast_after_a_real_peak_is_the_usual_one(tmp_path, days):
    shop = Shop(tmp_path, model={"method": "auto"})
    shop.really_sells(15, slice(days))
    assert shop.run(days + 1).units == pytest.approx(12 * 7 * 20, rel=0.1)
