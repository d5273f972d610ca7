"""A model is plain data, and serves other panels than the one that it was fitted on."""

import pickle

import numpy as np
import pyarrow.parquet as pq
import pytest

from csrl_duck.errors import InputError
from csrl_duck.models.own import OwnModel
from csrl_duck.pipeline.fit import fit
from csrl_duck.pipeline.model import Model
from csrl_duck.pipeline.predict import predict
from csrl_duck.store.catalog import named_rows
from tests.pipeline.panels import SHOP, configure, day, read, rows, shop, staged

CONFIG = configure(SHOP)


@pytest.fixture(scope="module")
def fitted():
    """The model's rows, and what it forecast where it was fitted."""
    with staged(shop(items=4), CONFIG, day(-5)) as panel:
        model = fit(panel, CONFIG.model)
        model.pack({})
        rows = named_rows(panel.tables.schema("packed", model.tables), panel, "model")
        return rows, read(predict(model, panel).tables, "forecasts")


@pytest.fixture(autouse=True)
def nothing_more_is_fitted(fitted, monkeypatch):
    for target in ("csrl_duck.pipeline.fit.pooled.fit_member", "csrl_duck.seasons.tasks.Seasons.in_common"):
        monkeypatch.setattr(target, lambda *_: 1 / 0)
    monkeypatch.setattr(OwnModel, "fit", lambda *_: 1 / 0)


def forecasts(model_rows, tables, config=CONFIG, as_of=None):
    """In a database of its own, as on another machine."""
    with staged(tables, config, as_of) as panel:
        panel.tables.load("given", model_rows)
        return read(predict(Model.load(panel.tables, "given"), panel).tables, "forecasts")


def test_a_model_that_was_stored_or_sent_gives_the_same_forecasts(fitted, tmp_path):
    pq.write_table(fitted[0], tmp_path / "model.parquet")
    for copy in (pq.read_table(tmp_path / "model.parquet"), pickle.loads(pickle.dumps(fitted[0]))):
        assert forecasts(copy, shop(items=4), as_of=day(-5)) == fitted[1]


def test_other_costs_change_the_quantities_and_not_the_distributions(fitted):
    tables = shop(items=4)
    tables["items"] = [item | {"over": 1.0, "under": 99.0} for item in tables["items"]]
    for ours, before in zip(forecasts(fitted[0], tables, as_of=day(-5)), fitted[1], strict=True):
        assert ours["quantiles"] == before["quantiles"] and ours["quantity"] > before["quantity"]


def test_a_longer_horizon_begins_as_the_one_that_was_fitted_for(fitted):
    found = forecasts(fitted[0], shop(items=4), configure(SHOP, forecast={"horizon": 8}), day(-5))
    assert len(found) == 4 * 8 and [row for row in found if row["step"] <= 3] == fitted[1]


def test_it_serves_later_sales_and_new_items(fitted):
    tables = shop(items=4)
    tables["sales"] += rows("a newcomer", np.full(20, 40), promo=np.zeros(23), visits=np.full(20, 50))
    tables["items"].append({"sku": "a newcomer", "family": "a", "over": 1.0, "under": 4.0})
    later = forecasts(fitted[0], tables)
    assert [row["expected"] for row in later if row["sku"] == "a newcomer"] == pytest.approx([40] * 3, rel=0.2)
    assert {(row["date"], row["method"]) for row in later} == {(day(t), "auto") for t in (1, 2, 3)}


def test_a_model_refuses_other_columns_and_rows_that_are_no_model(fitted):
    with pytest.raises(InputError, match="the past columns changed"):
        forecasts(fitted[0], shop(items=4), configure(SHOP, sales={"past": []}))
    with pytest.raises(InputError, match="not made by this version"):
        forecasts(fitted[0].slice(0, 0), shop(items=4))
