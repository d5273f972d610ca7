"""A fault in one part costs only that part, is named, and is not kept for later runs."""

import os
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from unittest.mock import Mock

import duckdb
import numpy as np
import pytest

from csrl_duck.commands import backtest as backtesting
from csrl_duck.commands import run as job
from csrl_duck.errors import CsrlError
from csrl_duck.members import Opinion, prior
from csrl_duck.progress import Progress
from tests.pipeline.coherence import assert_coherent
from tests.pipeline.panels import configure, day, frames, rows, run

DEMAND = {"a": 20, "b": 40, "c": 60}
MEMBERS = {"prior", "network", "own_model"}
planted = pytest.mark.planted_fault("planted|no trained model|not a number|diverged")


def sales(days=200):
    rng = np.random.default_rng(0)
    return {"sales": [row for sku, mean in DEMAND.items() for row in rows(sku, rng.poisson(mean, days))]}


def plant(monkeypatch, target, error=None):
    monkeypatch.setattr(target, Mock(side_effect=error or RuntimeError("planted")))


def serving(item):
    return {name for name in MEMBERS if item[f"share_{name}"] > 0}


def faults(checks):
    return {row["finding"]: row["examples"] for row in checks if "fault" in row["finding"]}


def assert_near_truth(forecasts):
    assert len(forecasts) == 3 * len(DEMAND)
    for row in forecasts:
        assert row["expected"] == pytest.approx(DEMAND[row["sku"]], rel=0.15)
        assert row["expected"] < row["quantity"] < 1.4 * DEMAND[row["sku"]]


@planted
@pytest.mark.parametrize(
    ("name", "target", "left"),
    [
        ("prior", "members.prior.predict", {"network", "own_model"}),
        ("network", "members.network.fit", {"prior"}),
        ("network", "members.network.predict", {"prior", "own_model"}),
        ("own model", "models.own.OwnModel.fit", {"prior", "network"}),
        ("own_model", "members.own_model.predict", {"prior", "network"}),
    ],
)
def test_a_member_that_fails_is_dropped_and_named(monkeypatch, name, target, left):
    plant(monkeypatch, f"csrl_duck.{target}")
    found = run(sales())
    assert_coherent(found)
    assert_near_truth(found["forecasts"])
    for item in found["item_notes"]:
        assert (item["status"], serving(item)) == ("failed", left)
        assert f"{name} (RuntimeError: planted)" in item["note"]
    told = faults(found["checks"])
    assert all(name in finding for finding in told) and set(told.values()) == {"RuntimeError: planted"}
    if target == "members.network.fit":
        weights = {row["model"]: row["weight"] for row in found["blend_weights"]}
        assert weights == {"prior": 1, "network": 0, "own_model": 0}


@planted
def test_a_forecast_that_is_not_a_number_costs_only_its_item_that_member(monkeypatch):
    predict = prior.predict

    def spoilt(states, given, setting, earlier):
        quantiles, trust = predict(states, given, setting, earlier)
        quantiles[0, 3] = np.nan
        return Opinion(quantiles, trust)

    monkeypatch.setattr(prior, "predict", spoilt)
    found = run(sales())
    assert_near_truth(found["forecasts"])
    assert found.by_item("item_notes", "status") == {"a": "failed", "b": "ok", "c": "ok"}
    assert [serving(item) for item in found["item_notes"]] == [MEMBERS - {"prior"}, MEMBERS, MEMBERS]


@planted
@pytest.mark.parametrize(
    ("target", "part"),
    [
        ("pipeline.features.clusters.cluster", "clustering"),
        ("seasons.tasks.Seasons.of_groups", "effects of groups"),
        ("seasons.tasks.Seasons.in_common", "effects that items share"),
        ("seasons.tasks.Seasons.of_items", "effects of the calendar"),
        ("pipeline.fit.selection.select", "selection"),
    ],
)
def test_a_fault_in_another_part_leaves_every_member(monkeypatch, target, part):
    plant(monkeypatch, f"csrl_duck.{target}")
    found = run(sales())
    assert_coherent(found)
    assert_near_truth(found["forecasts"])
    for item in found["item_notes"]:
        assert (item["status"], serving(item)) == ("failed", MEMBERS) and part in item["note"]
    assert (told := faults(found["checks"])) and all(part in finding for finding in told)


@planted
@pytest.mark.parametrize(
    ("method", "target", "source"),
    [
        ("auto", "pipeline.predict.blending.ask_members", "recent_quantile"),
        ("auto", "pipeline.fit.pooled.fit_member", "auto"),
        ("icpf", "members.own_model.predict", "recent_quantile"),
        ("icpf", "members.network.fit", "icpf"),
        ("icpf", "members.network.predict", "icpf"),
    ],
)
def test_no_fault_is_taken_for_a_short_history(monkeypatch, method, target, source):
    plant(monkeypatch, f"csrl_duck.{target}")
    found = run(sales(), model={"method": method})
    assert_near_truth(found["forecasts"])
    assert {row["method"] for row in found["forecasts"]} == {source}
    assert set(found.by_item("item_notes", "status").values()) == {"failed"}


def night(folder, as_of):
    progress = Mock(Progress)
    job.run(configure(folder=folder), day(as_of), 1, progress, refresh=True, frames=frames(sales(400)))
    with duckdb.connect(folder / "warehouse.duckdb", read_only=True) as db:
        items, forecasts = (db.sql(f"from csrl.{name}").to_arrow_table().to_pylist() for name in ("items", "forecasts"))
    assert_near_truth(forecasts)
    states = {(item["status"], item["fitted_on"], frozenset(MEMBERS - serving(item))) for item in items}
    return [(status, fitted_on, set(lacking)) for status, fitted_on, lacking in states], str(progress.info.mock_calls)


@planted
def test_a_refresh_does_not_keep_what_a_passing_fault_left(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        plant(patch, "csrl_duck.members.network.fit")
        assert night(tmp_path, -3)[0] == [("failed", day(-3), {"network", "own_model"})]
    states, told = night(tmp_path, -2)
    assert states == [("ok", day(-2), set())] and "had a fault in the member network" in told
    with monkeypatch.context() as patch:
        plant(patch, "csrl_duck.members.prior.predict")
        assert night(tmp_path, -1)[0] == [("failed", day(-2), {"prior"})]
    assert night(tmp_path, 0)[0] == [("ok", day(-2), set())]


@planted
def test_a_refresh_trains_again_only_the_own_models_that_failed(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        plant(patch, "csrl_duck.models.own.fit_ensemble")
        assert night(tmp_path, -1)[0] == [("failed", day(-1), {"own_model"})]
    plant(monkeypatch, "csrl_duck.members.network.fit")
    assert night(tmp_path, 0)[0] == [("ok", day(0), set())]


@planted
def test_a_backtest_tells_of_a_fault_at_an_earlier_origin(tmp_path, monkeypatch):
    plant(monkeypatch, "csrl_duck.members.network.fit")
    config = configure(folder=tmp_path, backtest={"origins": 1}, model={"method": "pooled"})
    backtesting.run_backtest(config, workers=1, frames=frames(sales()))
    with duckdb.connect(tmp_path / "warehouse.duckdb", read_only=True) as db:
        checks = db.sql("from csrl.backtest_checks").to_arrow_table().to_pylist()
    assert faults(checks)["A fault in the member network"] == "RuntimeError: planted"


@pytest.mark.parametrize(
    ("model", "module", "words", "cure"),
    [
        (
            {"method": "icpf", "learner": "lightgbm"},
            "models.learners.lightgbm",
            "libgomp.so.1: cannot open shared object file",
            "libgomp1",
        ),
        ({"method": "icpf", "learner": "lightgbm"}, "models.learners.lightgbm", "@rpath/libomp.dylib", "brew"),
        (
            {"method": "icpf", "learner": "xgboost"},
            "models.learners.xgboost",
            "libomp.dylib for Mac OSX, libgomp.so for Linux. Error message(s): Library not loaded: libomp.dylib",
            "brew",
        ),
        ({"method": "prior"}, "members.prior", "libstdc++.so.6: cannot open shared object file", r"libstdc\+\+"),
    ],
)
def test_a_missing_system_library_stops_the_run_and_is_named(tmp_path, monkeypatch, model, module, words, cure):
    def without_library(name):
        if name == f"csrl_duck.{module}":
            raise OSError(words)
        return import_module(name)

    monkeypatch.setattr(f"csrl_duck.{module.rpartition('.')[0]}.import_module", without_library)
    with pytest.raises(CsrlError, match=cure) as stopped:
        job.run(configure(folder=tmp_path, model=model), workers=1, frames=frames(sales(70)))
    assert "disk" not in str(stopped.value)


SUITE = """
import subprocess, sys, pytest
FAULT = "from csrl_duck.models.faults import contained\\nwith contained('a part', None, []): 1 / 0"

def test_here(): exec(FAULT)
def test_in_a_child(): subprocess.run([sys.executable, "-c", FAULT], check=True)
def test_none(): pass
@pytest.mark.planted_fault("ZeroDivisionError")
def test_planted(): exec(FAULT)
@pytest.mark.planted_fault("another")
def test_not_the_planted_one(): exec(FAULT)
"""


def test_any_test_fails_on_a_fault_that_it_did_not_plant(tmp_path):
    (tmp_path / "test_suite.py").write_text(SUITE)
    command = [sys.executable, "-m", "pytest", "-p", "tests.conftest", "-rE", tmp_path / "test_suite.py"]
    alone = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=Path(__file__).parents[2], env=alone, capture_output=True, text=True)
    failed = re.findall(r"^ERROR \S*::(\w+)", done.stdout, re.MULTILINE)
    assert failed == ["test_here", "test_in_a_child", "test_not_the_planted_one"], done.stdout
