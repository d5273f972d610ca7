"""A refresh rolls items on from stored state, and gives what it would give with every item recomputed."""

import shutil
from copy import deepcopy

import duckdb
import numpy as np
import pytest

from csrl_duck.pipeline import job
from tests.pipeline.panels import SHOP, configure, day, frames, rows, week

SETTLED = -9
TABLES = ("forecasts", "totals", "drivers", "scenarios")
SKUS = [f"i{number}" for number in range(6)]
DAILY = {
    "sales": {"known": ["promo", "price"], "price": "price", "available": "in_stock"},
    "scenarios": {"promoted": {"set": {"promo": 1}, "where": "family = 'a'"}},
}


def tables_of(dated, periods, season):
    rng, sales, t = np.random.default_rng(0), [], np.arange(periods + 3)
    for number, sku in enumerate([*SKUS, "young"]):
        promo, price = rng.random(len(t)) < 0.1, 2 + (rng.random(len(t)) < 0.3)
        units = rng.poisson((8 + 3 * number) * (1 + promo / 2) * (1 + 0.3 * np.sin(t * 2 * np.pi / season)) * 2 / price)
        columns = {"promo": promo, "price": price, "visits": rng.poisson(50, periods)}
        own = rows(sku, units[:periods], dated, **columns)[-40 if sku == "young" else 15 * number :]
        sales += [row | {"in_stock": bool(rng.random() > 0.04)} for row in own]
    facts = [{"sku": sku, "family": "ab"[n % 2], "over": 1.0, "under": 3.0} for n, sku in enumerate([*SKUS, "young"])]
    return {"sales": sales, "items": facts}


def run_job(folder, tables, options, as_of=None, refresh=True):
    """The results, and the items that were rolled."""
    kept = folder / "work.duckdb"
    config = configure(SHOP, options, folder=folder)
    job.run(config, as_of, workers=1, refresh=refresh, force=True, keep_work=kept, frames=frames(tables))
    with duckdb.connect(kept) as db:
        rolled = {
            label for (label,) in db.sql("select label from item_keys semi join rolled_items using (item)").fetchall()
        }
    kept.unlink()
    with duckdb.connect(folder / "warehouse.duckdb") as db:
        return {
            name: db.sql(f"select * exclude (run_id) from csrl.{name} order by all").fetchall() for name in TABLES
        }, rolled


def copy_of(folder, to, forget=False):
    to.mkdir()
    shutil.copy(folder / "warehouse.duckdb", to)
    if forget:
        with duckdb.connect(to / "warehouse.duckdb") as db:
            db.execute("delete from csrl_store.settled_items")
    return to


def assert_same(found, expected):
    for name in TABLES:
        assert len(found[name]) == len(expected[name]), name
        for ours, theirs in zip(found[name], expected[name], strict=True):
            assert list(ours) == [pytest.approx(v, rel=1e-5, abs=1e-4) if type(v) is float else v for v in theirs], name


@pytest.fixture(scope="module")
def settled(tmp_path_factory):
    folder, tables = tmp_path_factory.mktemp("settled"), tables_of(day, 800, 364)
    return folder, tables, run_job(folder, tables, DAILY, day(SETTLED), refresh=False)[0]


def test_a_refresh_of_the_same_data_rolls_the_old_items_and_changes_nothing(settled, tmp_path):
    folder, tables, first = settled
    found, rolled = run_job(copy_of(folder, tmp_path / "a"), tables, DAILY, day(SETTLED))
    assert rolled == set(SKUS) and found["scenarios"]
    assert_same(found, first)


@pytest.mark.parametrize("seed", range(2))
def test_random_restatements_recompute_only_their_items_and_equal_a_refresh_from_scratch(settled, tmp_path, seed):
    rng, tables = np.random.default_rng(seed), deepcopy(settled[1])
    restated = set(rng.choice(SKUS, 3, replace=False))
    for sku, column in zip(sorted(restated), rng.permutation(["units", "visits", "promo"]), strict=True):
        old = [row for row in tables["sales"] if row["sku"] == sku and row["day"] <= day(SETTLED)]
        for place in rng.choice(len(old), rng.integers(1, 30), replace=False):
            old[place][column] += 1
    # What came after the state was settled is read anew in any case.
    for row in tables["sales"]:
        if day(SETTLED) < row["day"] <= day(-5):
            row["units"] += int(rng.integers(2))
    ours, origin = copy_of(settled[0], tmp_path / "a"), day(-seed)
    found, rolled = run_job(ours, tables, DAILY, origin)
    expected, none = run_job(copy_of(settled[0], tmp_path / "b", forget=True), tables, DAILY, origin)
    assert (rolled, none) == (set(SKUS) - restated, set())
    assert_same(found, expected)
    if seed:
        again, rolled = run_job(ours, tables, DAILY, origin)
        assert rolled == set(SKUS)
        assert_same(again, expected)


def test_an_item_whose_level_moves_is_recomputed_and_followed(settled, tmp_path):
    tables = deepcopy(settled[1])
    for row in tables["sales"]:
        if row["sku"] == "i4" and day(SETTLED) < row["day"] <= day(0):
            row["units"] *= 3
    _, rolled = run_job(copy_of(settled[0], tmp_path / "a"), tables, DAILY)
    assert rolled == set(SKUS) - {"i4"}
    lately = np.mean([row["units"] for row in tables["sales"] if row["sku"] == "i4" and day(-7) < row["day"] <= day(0)])
    with duckdb.connect(tmp_path / "a/warehouse.duckdb") as db:
        [(expected,)] = db.sql("select avg(expected) from csrl.forecasts where sku = 'i4'").fetchall()
    assert expected == pytest.approx(lately, rel=0.3)


def test_weeks_resume_as_days_do_until_the_state_is_too_old(tmp_path):
    tables, options = tables_of(week, 200, 52), {"model": {"method": "icpf"}, "refresh": {"max_age_days": 365}}
    run_job(tmp_path, tables, options, week(-16), refresh=False)
    found, rolled = run_job(copy_of(tmp_path, tmp_path / "a"), tables, options, week(-14))
    assert len(rolled) >= 4
    assert_same(found, run_job(copy_of(tmp_path, tmp_path / "b", forget=True), tables, options, week(-14))[0])
    assert run_job(tmp_path, tables, options, week(-1))[1] == set()
    assert len(run_job(tmp_path, tables, options)[1]) >= 4


def test_rolled_items_get_the_same_usual_mix_beyond_their_plans(tmp_path):
    tables, options = tables_of(day, 280, 364), DAILY | {"forecast": {"horizon": 8}}
    run_job(tmp_path, tables, options, as_of=day(-2), refresh=False)
    expected, _ = run_job(copy_of(tmp_path, tmp_path / "afresh", forget=True), tables, options)
    found, rolled = run_job(tmp_path, tables, options)
    assert rolled >= set(SKUS) and any("usual promotions" in row for row in found["drivers"])
    assert_same(found, expected)
