"""The estimates of effects, on arrays."""

from dataclasses import replace

import numpy as np
import pytest

from csrl_duck.frequency import DAY, MONTH, WEEK
from csrl_duck.models.state import from_bytes
from csrl_duck.seasons.effects import PARTS, Calendar, decompose
from csrl_duck.seasons.smoothing import kernel_ratio
from csrl_duck.seasons.tasks import Seasons

T = np.arange(-59, 13)
CALENDAR = Calendar(MONTH, T, np.ones(len(T)), {"time_of_year": T % 12})


def yearly(demand):
    demand = np.where(T <= 0, demand, np.nan)
    found = decompose(demand, CALENDAR, np.zeros((*demand.shape, 0, len(PARTS))), np.zeros((*demand.shape, 0)))
    return np.exp(found.calendar.sum(axis=2))


@pytest.mark.parametrize("mean", [0.3, 5, 500])
def test_noise_is_not_taken_for_a_season(mean):
    factors = yearly(np.random.default_rng(0).poisson(mean, (300, len(T))))
    # The mean of each month's five years would vary by 0.45 of this.
    assert np.std(factors) < 0.15 * mean**-0.5


def test_a_planted_season_is_recovered_under_growth():
    season = 1 + 0.4 * np.sin(T * np.pi / 6) + 0.5 * (T % 12 == 4)
    factors = yearly(np.random.default_rng(0).poisson(300 * 1.01**T * season, (20, len(T))))[:, -12:]
    assert (factors / factors.mean(axis=1, keepdims=True)).mean(axis=0) == pytest.approx(
        season[-12:] / season.mean(), rel=0.07
    )


def test_a_periods_own_demand_hardly_reaches_its_factor():
    demand = np.random.default_rng(0).poisson(100 * (1 + T % 12 / 12), (50, len(T)))
    raised = demand * np.where(T == -30, 1.5, 1)
    assert (yearly(raised) / yearly(demand))[:, T == -30].mean() == pytest.approx(1, abs=0.03)


def by_dates(demand):
    """The factors of the last year and the next, from a term for the date and one for the day of the month."""
    t = np.arange(1 - demand.shape[1], 365)
    calendar = Calendar(DAY, t, np.ones(len(t)), {"day_of_month": t % 365 % 30, "time_of_year": t % 365})
    demand = np.pad(demand * 1.0, ((0, 0), (0, 364)), constant_values=np.nan)
    found = decompose(demand, calendar, np.zeros((*demand.shape, 0, len(PARTS))), np.zeros((*demand.shape, 0)))
    return np.exp(found.calendar.sum(axis=2))[:, -364:]


@pytest.mark.parametrize(
    ("years", "one_offs", "believed"), [(2, (), True), (2, (-30, -200, -500), False), (3, (-30, -200, -500), True)]
)
def test_a_spike_that_came_twice_is_a_season_unless_the_item_has_others_like_it(years, one_offs, believed):
    t = np.arange(1 - 365 * years, 1)
    factors = by_dates(
        np.random.default_rng(0).poisson(np.where((t % 365 == 100) | np.isin(t, one_offs), 300, 30), (5, len(t)))
    )
    assert factors[:, 99] == pytest.approx(10 if believed else 1, rel=0.12)
    assert np.quantile(np.abs(np.delete(factors, 99, axis=1) - 1), 0.999) < 0.15


def lifts(demand, promoted):
    t = np.arange(1 - demand.shape[1], 1)
    calendar, no_groups = Calendar(DAY, t, np.ones(len(t)), {}), np.zeros((*demand.shape, 0, len(PARTS)))
    return np.exp(decompose(demand * 1.0, calendar, no_groups, promoted[..., None] * 1.0).slopes[:, 0])


def test_a_rare_tenfold_promotion_is_recovered():
    promoted = np.tile(np.arange(400) % 50 == 0, (5, 1))
    assert lifts(np.random.default_rng(0).poisson(100 * 10**promoted), promoted) == pytest.approx(10, rel=0.1)


def test_a_constant_series_does_not_hide_what_promotions_do_to_the_others():
    rng = np.random.default_rng(0)
    promoted = rng.random((50, 100)) < 0.1
    demand = rng.poisson(5 * 2**promoted)
    demand[0] = 42
    assert lifts(demand, promoted)[1:].mean() == pytest.approx(2, rel=0.15)


def test_a_level_is_exactly_zero_where_nothing_sold():
    sold = np.random.default_rng(0).gamma(1, 1000, (20, 200)) * (np.arange(200) < 100)
    assert (kernel_ratio(sold, np.ones_like(sold), 2)[:, 104:] == 0).all()


def effects_up_to(frequency, horizon):
    """What the three tasks make of the same history, on a calendar that goes so far ahead."""
    year, rng = frequency.year, np.random.default_rng(0)
    t = np.arange(1 - 3 * year, 4 * year)
    terms = {
        "weekday": t % 7,
        # Few past periods have a holiday, but most far ones do.
        "holiday": np.where((t % 5 == 0) | (t > 2), t % 2, -1),
        "observance": np.where(t == year, 0, -1),
        "time_of_year": t % year,
    }
    length, promoted = 1 + (t % 3 == 0) / 10, rng.random((6, len(t))) < 0.2
    means = 50 * length * (1 + t % 7 / 7) * (1 + (terms["holiday"] == 0)) * (1 + promoted)
    # One item's season ends just after the shortest calendar does.
    means[0] *= (t - 3) % year > year / 2
    demand = np.where(t <= 0, rng.poisson(means), np.nan)

    kept = t <= horizon
    calendar = Calendar(frequency, t[kept], length[kept], {name: cells[kept] for name, cells in terms.items()})
    keys = np.column_stack([np.repeat(np.arange(6), kept.sum()), np.tile(t[kept], 6)])
    rows = {"key": keys, "demand": demand[:, kept].ravel(), "plans": promoted[:, kept].reshape(-1, 1) * 1.0}
    block = {"country": 0, "rows": rows, "items": {"groups": np.array([[0, 1], [0, 2]] * 3)}}
    seasons = Seasons(frequency, {0: calendar}, ())
    groups = seasons.of_groups({"country": 0, "rows": rows | {"demand": rows["demand"] + 50}})["effects"]
    seasons = replace(seasons, groups=groups["effects"].reshape(6, -1, len(PARTS)))
    return replace(seasons, common=from_bytes(seasons.in_common(block)["state"])).of_items(block)


@pytest.mark.parametrize("frequency", [DAY, WEEK, MONTH], ids=str)
@pytest.mark.parametrize("horizon", [1, 2, 5])
def test_effects_do_not_depend_on_how_far_the_calendar_goes(frequency, horizon):
    near, far = effects_up_to(frequency, horizon), effects_up_to(frequency, 4 * frequency.year)
    for table, columns in far.items():
        shared = columns["t"] <= horizon if "t" in columns else slice(None)
        for name, values in columns.items():
            np.testing.assert_allclose(near[table][name] * 1.0, values[shared] * 1.0, 1e-7, 1e-9, err_msg=name)
