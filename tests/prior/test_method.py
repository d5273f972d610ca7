"""The prior in a run."""

import numpy as np
import pytest

from csrl_duck.pipeline.fit import fit
from tests.pipeline.coherence import assert_coherent
from tests.pipeline.panels import SHOP, configure, day, month, rows, run, shop, staged, week


def test_the_method_trains_no_model_and_still_follows_plans():
    tables, config = shop(), configure(SHOP, model={"method": "prior"})
    with staged(tables, config) as panel:
        model = fit(panel, config.model).tables
        assert not model.has("member_models") and not model.has("own_models")
    found = run(tables, SHOP, model={"method": "prior"})
    assert_coherent(found)
    assert {(row["status"], row["share_prior"]) for row in found["item_notes"]} == {("ok", 1)}
    planned = {(row["sku"], row["day"]): row["promo"] for row in tables["sales"]}
    for row in found["forecasts"]:
        truth = (6 + 2 * int(row["sku"][1])) * (1 + 1.5 * planned[row["sku"], row["date"]])
        assert row["expected"] == pytest.approx(truth, rel=0.2)


@pytest.mark.parametrize(("dated", "frequency"), [(day, "day"), (week, "week"), (month, "month")])
@pytest.mark.parametrize("units", [[48, 55, 46], [48, 55, 46, 52, 41, 57, 50, 49, 53, 47]])
def test_by_default_it_serves_a_lone_young_item(dated, frequency, units):
    found = run({"sales": rows("a", units, dated)}, forecast={"frequency": frequency})
    assert found.of("item_notes", "a", "share_prior")[0] > 0.9
    for row in found["forecasts"]:
        assert row["expected"] == pytest.approx(np.mean(units), rel=0.15)
        assert row["low"] < 50 < row["high"] and row["high"] - row["low"] > 2 * np.std(units)
