"""One name for one holiday, the days that shops notice, and what each does to the forecast."""

import re
from datetime import date

import holidays
import pytest
from holidays.registry import EntityLoader

from csrl_duck.pipeline.stage import origin
from csrl_duck.pipeline.stage.holidays import holidays_of
from tests.seasons.shapes import days, forecast
from tests.staging.staged import busy, staged


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    monkeypatch.setattr(origin, "today", lambda zone: date(2030, 1, 1))


def dates_of(country, words, **options):
    found = holidays.country_holidays(country, years=range(2018, 2030), language="en_US", **options)
    return {when for when, name in found.items() if words in name}


def expected(country, last, years, mean, stride=1, horizon=14):
    """The first item's forecast by date, where `mean` gives the demand of a date."""
    dates = days(last, 366 * years // stride, horizon, stride)
    found = forecast(dates, [[mean(when) for when in dates]] * 4, horizon, forecast={"country": country})
    return dict(zip(dates[-horizon:], found.of("forecasts", "i0", "expected"), strict=True))


def closed(country, first, last, shut, horizon=14):
    """The days ahead that are taken as closed, for a shop that was shut on some days of its history."""
    history = [when for when in days(last, (last - first).days, 0) if when not in shut]
    found = staged(busy(history), forecast={"country": country, "horizon": horizon})
    return [when for when in found.closed if when > last]


def test_the_next_eid_has_the_effect_of_earlier_ones_while_its_date_is_an_estimate():
    eids = dates_of("AE", "Eid")
    found = expected("AE", date(2029, 2, 5), 5, lambda when: 90 if when in eids else 30)
    assert eids & dates_of("AE", "estimated") & found.keys()
    assert found == pytest.approx({when: 90 if when in eids else 30 for when in found}, rel=0.15)


def test_two_holidays_on_one_date_each_keep_their_effect():
    eids, youth_days = dates_of("TR", "Eid al-Adha"), dates_of("TR", "Youth")
    found = expected("TR", date(2027, 5, 10), 5, lambda when: 30 * 3 ** (when in eids) * 2 ** (when in youth_days))
    assert [found[date(2027, 5, day)] for day in (18, 19, 20)] == pytest.approx([90, 180, 30], rel=0.15)


def test_a_week_keeps_the_effect_of_eid_when_it_has_another_holiday_too():
    eids = dates_of("TR", "Eid al-Adha")

    def mean(monday):
        return 600 if any(0 <= (when - monday).days < 7 for when in eids) else 200

    found = expected("TR", date(2027, 5, 3), 5, mean, stride=7, horizon=4)
    assert list(found.values()) == pytest.approx([600, 600, 200, 200], rel=0.15)


def test_chinas_substituted_days_have_the_effect_of_earlier_ones():
    off = dates_of("CN", "")
    found = expected("CN", date(2025, 9, 28), 5, lambda when: 90 if when in off else 30)
    assert dates_of("CN", "substituted") & found.keys()
    assert found == pytest.approx({when: 90 if when in off else 30 for when in found}, rel=0.2)


def test_christmas_eve_keeps_its_peak_when_christmas_is_observed_on_it():
    found = expected(
        "US", date(2027, 12, 15), 4, lambda when: {(12, 24): 90, (12, 25): 6}.get((when.month, when.day), 30)
    )
    assert [found[date(2027, 12, day)] for day in (24, 25)] == pytest.approx([90, 6], rel=0.2, abs=3)


def test_a_holiday_of_most_subdivisions_has_its_effect():
    mondays = dates_of("GB", "Late Summer", subdiv="ENG")
    found = expected("GB", date(2026, 8, 20), 4, lambda when: 90 if when in mondays else 30)
    assert [found[date(2026, 8, day)] for day in (24, 31)] == pytest.approx([30, 90], rel=0.15)


def test_no_country_has_a_label_or_a_date_in_a_name():
    labels = re.compile(r"estimated|observed|substitute|in lieu|Alternative holiday|Day off for|;|\d/\d")
    codes = EntityLoader.get_country_codes(include_aliases=False)
    names = {day.name for code in codes for kind in holidays_of(code, range(2025, 2029)) for day in kind}
    assert "Eid al-Fitr" in names
    assert not list(filter(labels.search, names))


@pytest.mark.parametrize(
    ("country", "dates", "name"),
    [
        ("NZ", [date(2021, 6, 7), date(2024, 6, 3)], "King's Birthday"),
        ("CO", [date(2023, 1, 9), date(2025, 1, 6)], "Epiphany"),
    ],
    ids=["renamed", "moved"],
)
def test_a_holiday_that_was_renamed_or_moved_is_the_same_holiday(country, dates, name):
    statutory, _, _ = holidays_of(country, range(2020, 2027))
    assert {(day.name, day.in_lieu) for day in statutory if day.date in dates} == {(name, None)}


@pytest.mark.parametrize(
    ("country", "kept", "not_kept"),
    [
        ("GB", [date(2024, 4, 1), date(2024, 8, 26)], date(2024, 7, 12)),
        ("GB-SCT", [date(2024, 8, 5)], date(2024, 8, 26)),
        ("CA", [date(2024, 5, 20), date(2024, 10, 14), date(2024, 12, 26)], date(2024, 6, 24)),
        ("SE", [date(2024, 6, 21), date(2024, 12, 24), date(2024, 12, 31)], date(2024, 7, 7)),
    ],
)
def test_a_country_has_the_days_off_that_are_customary_there(country, kept, not_kept):
    found = staged(busy(days(date(2024, 1, 31), 30, 0)), forecast={"country": country}).tables["public_holidays"]
    assert {row["date"] for row in found} & {*kept, not_kept} == set(kept)


def test_days_that_are_worked_but_noticed_are_observances():
    _, _, observances = holidays_of("US", range(2024, 2025))
    assert {"Valentine's Day", "Mother's Day", "Halloween"} <= {day.name for day in observances}


def test_a_customary_day_is_closed_only_if_it_was_closed_before():
    statutory, eve, last = dates_of("SE", ""), date(2023, 12, 24), date(2024, 12, 19)
    christmas = [date(2024, 12, 25), date(2024, 12, 26)]
    assert closed("SE", date(2024, 1, 2), last, statutory, horizon=12) == christmas
    assert closed("SE", date(2023, 12, 1), last, {*statutory, eve}, horizon=12) == [date(2024, 12, 24), *christmas]


def test_a_shop_that_shuts_only_for_christmas_is_open_on_the_day_in_lieu():
    shut = {date(2025, 12, 25), date(2026, 12, 25)}
    assert closed("US", date(2025, 12, 1), date(2027, 12, 20), shut) == [date(2027, 12, 25)]


def test_a_closing_holiday_closes_the_date_that_it_shares_with_another():
    shut = dates_of("TR", "Eid al-Adha")
    assert closed("TR", date(2026, 4, 1), date(2027, 5, 10), shut) == [date(2027, 5, day) for day in range(16, 20)]


def test_a_day_in_lieu_has_the_effect_of_that_holidays_earlier_ones():
    boxing_days = dates_of("GB", "Boxing")
    found = expected("GB", date(2026, 12, 20), 6, lambda when: 90 if when in boxing_days else 30)
    assert [found[date(2026, 12, day)] for day in (26, 27, 28)] == pytest.approx([90, 30, 90], rel=0.2)
