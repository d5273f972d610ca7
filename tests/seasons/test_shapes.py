"""Sharp peaks, seasons and changes of level are forecast within 15% under the default settings."""

from datetime import date, timedelta

import holidays
import numpy as np
import pytest
from dateutil.easter import easter

from tests.pipeline.panels import rows, run
from tests.seasons.shapes import days, forecast, months

NEW_YEARS = [date(2021, 2, 12), date(2022, 2, 1), date(2023, 1, 22), date(2024, 2, 10), date(2025, 1, 29)]
PEAKS = {
    "easter": (days(date(2025, 4, 8), 1470, 14), lambda d: 1 <= (easter(d.year) - d).days <= 6, 200, 40, "DE"),
    "easter with no country": (
        days(date(2025, 4, 8), 1100, 14),
        lambda d: 1 <= (easter(d.year) - d).days <= 6,
        200,
        40,
        None,
    ),
    "lunar new year": (
        days(date(2025, 1, 18), 1480, 14),
        lambda d: any(1 <= (y - d).days <= 7 for y in NEW_YEARS),
        200,
        40,
        None,
    ),
    "easter in weeks": (days(date(2025, 3, 24), 215, 6, 7), lambda d: (easter(d.year) - d).days == 6, 1200, 280, None),
    "pay day": (days(date(2025, 4, 20), 1100, 14), lambda d: d.day == 25, 200, 40, None),
    "start of the month": (days(date(2025, 4, 20), 1100, 14), lambda d: d.day < 3, 150, 40, None),
    "before christmas": (
        days(date(2024, 12, 10), 1100, 21),
        lambda d: d.month == 12 and 14 <= d.day <= 24,
        200,
        40,
        None,
    ),
    "december": (months(48), lambda d: d.month == 12, 3000, 1000, None),
}


@pytest.mark.parametrize("name", PEAKS)
def test_a_calendar_peak_is_forecast_and_stays_in_its_place(name):
    dates, is_peak, high, usual, country = PEAKS[name]
    peaks = np.array([is_peak(when) for when in dates])
    horizon = {"easter in weeks": 6, "before christmas": 21, "december": 12}.get(name, 14)
    means = [np.where(peaks, high, usual)] * (1 if name == "december" else 2)
    found = forecast(dates, means, horizon, forecast={"country": country})
    expected, peaks = np.array(found.of("forecasts", "i0", "expected")), peaks[-horizon:]
    assert [expected[peaks].mean(), expected[~peaks].mean()] == pytest.approx([high, usual], rel=0.15)


def test_an_april_peak_does_not_follow_an_easter_that_was_always_in_april():
    dates = [date(year, month, 1) for year in range(2010, 2014) for month in range(1, 13)][:42]
    assert [easter(year).month for year in range(2010, 2014)] == [4, 4, 4, 3]
    found = forecast(dates, [[3000 if when.month == 4 else 1000 for when in dates]], 6)
    assert found.of("forecasts", "i0", "expected")[2:4] == pytest.approx([1000, 3000], rel=0.15)


@pytest.mark.parametrize(
    ("countries", "weekend"),
    [(["US", "DE"] * 2, 1), (["US", "DE", *["US"] * 6, "DE"], 3), (["US", "DE", *["DE"] * 6, "US", "US"], 3)],
    ids=["even", "among Americans", "among Germans"],
)
def test_each_item_has_the_holidays_of_its_country(countries, weekend):
    """Items that share a strong pattern of weekdays follow their group closely, but not on its holidays."""
    dates = days(date(2024, 11, 18), 1150, 14)
    eves = {
        when - timedelta(1) for when, name in holidays.US(years=range(2021, 2025)).items() if "Thanksgiving" in name
    }
    usual = {when: 40 * (weekend if when.weekday() > 4 else 1) for when in dates}
    means = [[200 if when in eves and country == "US" else usual[when] for when in dates] for country in countries]
    tables = {"items": [{"sku": f"i{n}", "land": country} for n, country in enumerate(countries)]}
    found = forecast(dates, means, 14, tables=tables, items={"source": "items", "country": "land"})
    assert [found.of("forecasts", sku, "expected")[8] for sku in ("i0", "i1")] == pytest.approx([200, 40], rel=0.2)


def test_an_item_that_sells_only_before_christmas_is_not_stopped():
    dates = days(date(2024, 11, 10), 1150, 42)
    season = [50 * (date(when.year, 11, 15) <= when <= date(when.year, 12, 24)) for when in dates]
    found = forecast(dates, [season, *[[40] * len(dates)] * 3], 42)
    assert found.of("totals", "i0", "expected") == pytest.approx([1900], rel=0.15)
    assert found.of("item_notes", "i0", "status") == ["ok"]


@pytest.mark.parametrize(
    ("dates", "horizon", "before", "after", "since"),
    [(days(date(2024, 6, 30), 400, 28), 28, 150, 30, 21), (days(date(2024, 6, 24), 160, 39, 7), 39, 200, 400, 8)],
    ids=["fell three weeks ago", "doubled eight weeks ago"],
)
def test_a_change_of_level_is_followed(dates, horizon, before, after, since):
    means = np.full((6, len(dates)), before)
    means[0, -horizon - since :] = after
    found = forecast(dates, means, horizon)
    assert found.of("totals", "i0", "quantity") == pytest.approx([after * horizon], rel=0.15)
    assert found.of("totals", "i1", "expected") == pytest.approx([before * horizon], rel=0.05)


@pytest.mark.parametrize("others", [0, 8])
@pytest.mark.parametrize("mean", [np.linspace(1000, 300, 60), 1000 * 0.98 ** np.arange(60)], ids=["straight", "curved"])
def test_a_steady_decline_is_followed(mean, others):
    # The noise in one series' last months moves its forecast by several per cent, so two are judged together.
    found = forecast(months(60), [mean, mean, *[np.full(60, 500)] * others], 12)
    totals = [found.of("totals", sku, "expected")[0] for sku in ("i0", "i1")]
    assert np.mean(totals) == pytest.approx(mean[-12:].sum(), rel=0.15)


def test_a_constant_item_among_noisy_ones_gets_its_constant():
    def draw(rng, means):
        return np.vstack([means[:1], rng.poisson(means[1:] * rng.gamma(4, 0.25, means[1:].shape))])

    found = forecast(days(date(2024, 6, 30), 200, 7), np.full((8, 207), 42), 7, draw)
    assert found.of("forecasts", "i0", "quantity") == [42] * 7


def test_demand_that_stock_often_capped_is_not_overshot():
    rng = np.random.default_rng(0)
    demand, stock = rng.normal(100, 30, (20, 300)).clip(0), rng.uniform(60, 170, (20, 300))
    sales = [r for n in range(20) for r in rows(f"i{n}", np.minimum(demand, stock)[n], ok=demand[n] < stock[n])]
    found = run({"sales": sales}, sales={"available": "ok"})
    assert np.mean([row["expected"] for row in found["forecasts"]]) == pytest.approx(100, abs=2.5)


@pytest.mark.parametrize("method", ["auto", "anchored"])
def test_a_higher_price_never_raises_a_forecast(method):
    rng, histories = np.random.default_rng(0), []
    # Half of the items are dearest when they sell best, as vegetables are when they first come in.
    for elasticity in [1.0, -2.0] * 4:
        price = 3 * np.exp(rng.normal(0, 0.15, 200))
        histories.append((rng.poisson(30 * (price / 3) ** elasticity), price))

    def quantiles(factor):
        sales = [
            r
            for n, (units, price) in enumerate(histories)
            for r in rows(f"i{n}", units, price=[*price, *[3 * factor] * 3])
        ]
        found = run({"sales": sales}, sales={"known": "price", "price": "price"}, model={"method": method})
        return np.array([row["quantiles"] for row in found["forecasts"]]).reshape(8, 3, -1)

    usual, raised = quantiles(1), quantiles(1.3)
    assert (raised <= usual * (1 + 1e-5)).all()
    assert raised[1::2].mean() / usual[1::2].mean() == pytest.approx(1.3**-2, rel=0.15)
