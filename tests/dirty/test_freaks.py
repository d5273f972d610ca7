"""Mistyped quantities and cancelled orders, and the real peaks that must not be taken for them."""

import numpy as np
import pytest

from tests.dirty.feeds import changed, steady
from tests.pipeline.panels import run
from tests.staging.staged import daily, day, refusal, row, staged

BARCODE = 5012345678900.0


def corrected(result):
    return [(r["label"], r["date"], r["kind"]) for r in result.tables["anomalies"]]


def test_the_default_order_is_that_of_clean_data_whatever_was_typed():
    rows = steady(6, 240)
    for sku, typed, when in [("i00", 2000, 239), ("i01", 20000, 239), ("i02", BARCODE, 40), ("i03", 200, 236)]:
        rows = changed(rows, typed, [when], [sku])
    rows += [row("i04", 237, 74215), row("i04", 238, -74215), row("void", 238, 900), row("void", 239, -900)]
    found = run({"sales": rows}, forecast={"horizon": 14})
    totals = found.by_item("totals", "quantity")
    assert totals.pop("void") == 0
    # The best total for Poisson(280) is 294.
    assert list(totals.values()) == pytest.approx([294] * 6, rel=0.08)
    [freaks] = [r for r in found["checks"] if "plausible" in r["finding"]]
    assert (freaks["severity"], freaks["count"]) == ("warning", 4)
    assert f"i02 on {day(40)} (5012345678900)" in freaks["examples"]
    [never] = [r for r in found["checks"] if "never sold" in r["finding"]]
    assert (never["examples"], never["action"]) == ("void", "Forecast near 0.")


@pytest.mark.parametrize("frequency", ["day", "week"])
@pytest.mark.parametrize("later", [1, 9, 40])
def test_a_cancelled_order_is_as_if_neither_row_were_there(frequency, later):
    clean, options = steady(2, 119), {"forecast": {"frequency": frequency}}
    result = staged([*clean, row("i00", 62, 74215), row("i00", 62 + later, -74215)], **options)
    assert result.tables["series"] == staged(clean, **options).tables["series"]
    assert [kind for *_, kind in corrected(result)] == ["cancelled"]


def test_two_returns_do_not_take_back_the_same_sale():
    result = staged(daily("a", [0, 10, -8, -8, 0]) + daily("b", [10, 10, -8, -8, 1]))
    assert (result.column("a"), result.column("b")) == ([0, 2, 0, 0, 0], [2, 2, 0, 0, 1])
    assert result.found("more returns than sales") == (1, "a")


def test_returns_agree_with_taking_them_back_one_by_one():
    histories = np.random.default_rng(0).choice([-9, -4, -1, 1, 2, 5, 12], (30, 20)).tolist()
    result = staged([each for number, units in enumerate(histories) for each in daily(f"i{number}", units)])
    for number, units in enumerate(histories):
        for t in np.flatnonzero(np.less(units, 0)):
            if earlier := [n for n in range(t) if units[n] >= -units[t]]:
                units[earlier[-1]] += units[t]
            units[t] = 0
        assert result.column(f"i{number}") == units


def test_a_barcode_as_a_new_items_only_sale_is_judged_by_the_other_items():
    result = staged([*steady(3, 30), row("new", 29, BARCODE)])
    assert corrected(result) == [("new", day(29), "freak")]
    assert result.column("new")[0] < 40


def test_two_typing_errors_do_not_vouch_for_each_other():
    rows = changed(changed(steady(1), 20000, [117, 118]), BARCODE, [30])
    assert [when for _, when, _ in corrected(staged(rows))] == [day(30), day(117), day(118)]


def times(factor):
    return lambda units: factor * units


REAL = {
    "a new level": changed(steady(3), times(12), range(117, 120), ["i00"]),
    "a vast new level": changed(steady(3), times(100), range(112, 120), ["i00"]),
    "a pay day": changed(steady(3), times(10), range(24, 120, 30), ["i00"]),
    "a moving feast": changed(steady(1, 500), times(10), [90, 474]),
    "a day on which everything sold": changed(steady(6, 200), times(10), [100]),
    "one on which it does now": changed(steady(6), times(10), [119]),
    "lumps": daily("a", np.random.default_rng(0).lognormal(2, 1.5, 400).round() * (np.arange(400) % 3 == 0)),
}


@pytest.mark.parametrize("name", REAL)
def test_real_peaks_survive(name):
    assert corrected(staged(REAL[name])) == []


def test_a_peak_that_has_just_passed_is_kept_out_of_the_level():
    result = staged(changed(steady(6), times(15), [100]))
    assert corrected(result) == [(f"i{number:02}", day(100), "freak") for number in range(6)]


def test_a_first_promotion_survives_but_a_typing_error_on_one_does_not():
    rows = changed(changed(steady(3), 300, [100], ["i00"]), 20000, [100], ["i01"])
    rows = [r | {"promo": float(r["day"] == day(100) and r["sku"] != "i02")} for r in rows]
    assert corrected(staged(rows, sales={"known": "promo"}, ahead=False)) == [("i01", day(100), "freak")]


def test_the_user_has_the_last_word():
    rows = changed(steady(2), 2000, [100])
    verdicts = [
        {"sku": "i00", "day": day(100), "to": None, "verdict": "Real "},
        {"sku": "i01", "day": day(50), "to": day(51), "verdict": "ignore"},
    ]
    options = {"verdicts": {"source": "verdicts", "until": "to"}}
    result = staged(rows, frames={"verdicts": verdicts}, **options)
    assert result.column("i00")[100] == 2000
    assert result.column("i01")[50:52] == [None, None]
    assert [kind for *_, kind in corrected(result)] == ["ignored", "ignored", "freak"]
    verdicts[0]["verdict"] = "maybe"
    assert f'cannot follow "maybe" on {day(100)}' in refusal(rows, frames={"verdicts": verdicts}, **options)
