"""What the paper's protocol hands to Boruta and to the network, and that its generated panels are as described."""

import inspect

import numpy as np
import pytest
from boruta import BorutaPy

from benchmarks import paper_panels
from csrl_duck.commands import compare as comparing
from csrl_duck.cost import Cost
from csrl_duck.engine.workspace import Workspace
from csrl_duck.models.comparison import NETWORKS
from csrl_duck.models.examples import Examples
from csrl_duck.models.learners import network
from csrl_duck.pipeline.fit import selection
from csrl_duck.pipeline.stage import read_inputs
from csrl_duck.selection.selectors import SelectorSettings
from tests.pipeline.panels import SHOP, configure, frames, rows

UNITS = {sku: np.random.default_rng(days).poisson(20, days) for sku, days in (("old", 150), ("young", 60))}


def calls(monkeypatch, protocol, **model):
    """The target and settings of each selection, and the options of each fit of a network."""
    selections, fits, select, fit = [], [], selection.select, network.fit

    def watch_selection(x, y, settings, seed):
        selections.append((y, settings))
        return select(x, y, SelectorSettings(), seed)

    def watch_fit(*arguments, **options):
        fits.append(options)
        return fit(*arguments, **options)

    monkeypatch.setattr(selection, "select", watch_selection)
    monkeypatch.setattr(network, "fit", watch_fit)
    sales = [row for sku, units in UNITS.items() for row in rows(sku, units, promo=units > 25, visits=units)]
    items = [{"sku": sku, "family": "a", "over": 1.0, "under": 4.0} for sku in UNITS]
    grid = {"protocol": protocol, "methods": "icpf", "learners": ["network", "plain_network"], "losses": "llc"}
    config = configure(SHOP, compare=grid, model=model)
    with Workspace(1) as work:
        comparing.compare(read_inputs(work, config, frames({"sales": sales, "items": items})), config)
    return selections, fits


def test_boruta_gets_raw_demand_and_the_reference_packages_defaults(monkeypatch):
    selections, fits = calls(monkeypatch, "paper")
    defaults = {name: each.default for name, each in inspect.signature(BorutaPy).parameters.items()}
    published = SelectorSettings("boruta", "shuffled", defaults["n_estimators"], defaults["max_iter"] - 1)
    assert {settings for _, settings in selections} == {published}
    # The young item is marked at both ballots. The old one has no new rows at the second, and is marked once.
    targets = sorted((y.tolist() for y, _ in selections), key=len)
    assert targets == [UNITS["young"][1:25].tolist(), UNITS["young"][1:46].tolist(), UNITS["old"][1:115].tolist()]
    assert fits == [{"hidden": 8, "prior": prior, "steps": 2000} for prior in (45, 45, 0, 0)]


def test_the_other_protocol_keeps_a_runs_settings(monkeypatch):
    selections, fits = calls(monkeypatch, "csrl")
    model = configure().model
    assert {(settings.shadows, settings.trees) for _, settings in selections} == {(model.shadows, model.trees)}
    assert [options.get("prior") for options in fits] == [None, None, 0, 0]


def test_a_users_own_setting_wins_even_if_it_is_a_runs_default(monkeypatch):
    trees = configure().model.trees
    selections, _ = calls(monkeypatch, "paper", trees=trees)
    assert {settings for _, settings in selections} == {SelectorSettings("boruta", "shuffled", trees, 99)}


def test_only_the_papers_grid_has_the_plain_network():
    assert ("plain_network", "qqc") in configure(compare={"protocol": "paper"}).compare.grid
    assert "plain_network" not in dict(configure().compare.grid)


def test_the_plain_network_is_trained_until_it_fits_noise():
    random, cost = np.random.default_rng(0), Cost(1, 3)
    x, y = random.standard_normal((100, 40), np.float32), random.poisson(20, 100).astype(np.float32)
    examples = Examples(x, y, np.ones(100, np.float32), np.zeros(100, bool), np.arange(100))
    state = NETWORKS["plain_network"].fit(examples, [np.arange(40)], cost, 0)
    assert cost.value(network.predict(state, x)[:, 0], y).mean() < 0.01 * cost.value(cost.best(y), y).mean()


@pytest.mark.parametrize(("shared", "alike"), [(1, True), (0, False)])
def test_generated_items_share_their_drivers_only_if_asked_to(shared, alike):
    condition = paper_panels.Condition(shortest=444, signal=0.8, shared=shared, drivers=1, decoys=0)
    sales, items = paper_panels.generate(condition, seed=0, clusters=1)
    assert sales.equals(paper_panels.generate(condition, seed=0, clusters=1)[0])
    paid = sales["paid"].to_numpy().reshape(len(items), -1)
    visits = np.stack([sales[name].to_numpy().reshape(paid.shape) for name in paper_panels.CHANNELS], axis=1)
    drivers = {np.corrcoef(sold[1:], seen[:, :-1])[0, 1:].argmax() for sold, seen in zip(paid, visits, strict=True)}
    assert (len(drivers) == 1) == alike
