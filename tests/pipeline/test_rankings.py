"""ICPF's and the anchored ranks against plain Python, and what the cluster's votes are worth."""

import math

import numpy as np
import pytest

from csrl_duck.pipeline.features.history import history_of
from csrl_duck.pipeline.fit import fit
from tests.pipeline.panels import configure, newest_schema, read, rows, staged

FAMILIES = {"a": ("x0", "x1"), "b": ("x2", "x3")}
COLUMNS = [f"x{number}" for number in range(4)]
# ln 54 is just under 4, and ln 55 just over.
LENGTHS = {f"{family}{number}": 54 + number % 2 for family in FAMILIES for number in range(12)} | {"lone": 150}
CONFIG = configure(
    sales={"known": COLUMNS},
    items={"source": "items", "cluster": "family"},
    forecast={"horizon": 1},
    model={"method": "anchored"},
)


def family_of(sku):
    return sku[0]


@pytest.fixture(scope="module")
def work():
    """Each family's demand follows two columns of its own, too weakly for every item to find both."""
    rng, sales = np.random.default_rng(0), []
    for sku, days in LENGTHS.items():
        plans = {name: rng.normal(0, 1, days + 1) for name in COLUMNS}
        signal = sum(plans[name][:days] for name in FAMILIES.get(family_of(sku), ("x0",)))
        sales += rows(sku, 50 + 3 * signal + rng.normal(0, 6, days), **plans)
    tables = {"sales": sales, "items": [{"sku": sku, "family": family_of(sku)} for sku in LENGTHS]}
    with staged(tables, CONFIG) as panel:
        model = fit(panel, CONFIG.model)
        work = history_of(panel, model).schema("rankings", model.tables)
        for table in ("own_items", "voters", "item_marks", "cluster_marks"):
            work.store(table, f"from {newest_schema(work, 'fit')}.{table}")
        yield work


@pytest.fixture(scope="module")
def marks(work):
    """For each item and feature, the selector's mark and importance; and the marks from each family's pooled rows."""
    names = {row["position"]: row["name"] for row in read(work, "features")}
    own = {sku: {} for sku in LENGTHS}
    for row in read(work, "item_marks"):
        own[row["sku"]][names[row["position"]]] = row["marked"], row["importance"]
    families = {row["cluster"]: family_of(row["sku"]) for row in read(work, "item_clusters")}
    pooled = {(families[r["cluster"]], names[r["position"]]) for r in read(work, "cluster_marks") if r["marked"]}
    return own, pooled


def ranked(work, method, **options):
    work.about(CONFIG.model.model_copy(update={"method": method, **options})).create("fit/selection/chosen_features")
    names = {row["position"]: row["name"] for row in read(work, "features")}
    chosen = {sku: [] for sku in LENGTHS}
    for row in sorted(read(work, "chosen_features"), key=lambda row: row["rank"]):
        chosen[row["sku"]].append((names[row["position"]], row["score"], row["role"]))
    return chosen


def tally(own, sku):
    """Each feature's votes and mean importance in the item's family, and the family's size."""
    family = [marks for other, marks in own.items() if family_of(other) == family_of(sku)]
    votes = {name: sum(marks[name][0] for marks in family) for name in own[sku]}
    return votes, {name: np.mean([marks[name][1] for marks in family]) for name in own[sku]}, len(family)


@pytest.mark.parametrize("ties", ["importance", "keep"])
@pytest.mark.parametrize("scope", ["cluster", "item"])
def test_icpf_keeps_the_ln_m_features_with_most_votes(work, marks, scope, ties):
    found, (own, _) = ranked(work, "icpf", icpf_scope=scope, icpf_ties=ties), marks
    for sku, periods in LENGTHS.items():
        votes, importance, _ = tally(own, sku)
        candidates = [name for name in votes if scope == "cluster" or own[sku][name][0]]
        order = sorted(candidates, key=lambda name: (-votes[name], -importance[name], name))
        kept = order[: math.ceil(math.log(periods))]
        if ties == "keep":
            kept += [name for name in order[len(kept) :] if votes[name] == votes[kept[-1]] > 0]
        assert found[sku] == [(name, votes[name], "selected") for name in kept]


def test_the_panel_has_ties_at_the_cut_and_unmarked_favourites(work):
    usual = ranked(work, "icpf")
    assert usual != ranked(work, "icpf", icpf_ties="keep")
    assert usual != ranked(work, "icpf", icpf_scope="item")


@pytest.mark.parametrize(("alpha", "gamma", "anchors"), [(0.3, 0.3, 3), (0.9, 0.1, 1), (0, 0, 2)])
def test_the_anchored_ranking_weighs_own_others_and_pooled_marks(work, marks, alpha, gamma, anchors):
    found, (own, pooled) = ranked(work, "anchored", alpha=alpha, gamma=gamma, anchors=anchors), marks
    assert pooled
    for sku in LENGTHS:
        votes, importance, size = tally(own, sku)
        beta = (1 - alpha - gamma) / (size - 1) if size > 1 else 0
        scores = {
            name: round(alpha * marked + beta * (votes[name] - marked) + gamma * ((family_of(sku), name) in pooled), 9)
            for name, (marked, _) in own[sku].items()
        }
        others = {name for name, (marked, _) in own[sku].items() if not marked and (family_of(sku), name) not in pooled}
        order = sorted(scores, key=lambda n: (n in others, -scores[n], -importance[n] - own[sku][n][1], n))
        roles = ["anchor"] * anchors + ["ambiguity"] * len(order)
        expected = [(name, pytest.approx(scores[name]), role) for name, role in zip(order, roles, strict=False)]
        # Every candidate is there. If they are few, the best of the other features may follow them.
        candidates = len(order) - len(others)
        assert found[sku][:candidates] == expected[:candidates]
        assert all(row in expected for row in found[sku][candidates:])
        assert len(found[sku]) <= max(candidates, CONFIG.model.candidates)


def test_primary_keeps_what_the_item_marked(work, marks):
    found = ranked(work, "primary")
    for sku, own in marks[0].items():
        assert {name for name, *_ in found[sku]} == {name for name, (marked, _) in own.items() if marked}


def test_icpf_recovers_a_familys_true_columns_better_than_boruta_alone(work):
    def recovery(method):
        """The mean F1 score of the columns from which the chosen features are made."""
        scores = []
        for sku, chosen in ranked(work, method).items():
            used = {name[:2] for name, *_ in chosen} & set(COLUMNS)
            if true := set(FAMILIES.get(family_of(sku), ())):
                scores.append(2 * len(used & true) / (len(used) + len(true)))
        return np.mean(scores)

    assert recovery("icpf") > max(0.8, recovery("primary") + 0.15)


def test_an_item_with_no_marks_takes_those_of_its_clusters_voters(work, marks):
    own, pooled = marks
    with work.schema("beyond_the_pilot") as beyond:
        for table in ("voters", "item_marks"):
            beyond.store(table, f"from {work.located(table)} limit 0")
        assert ranked(beyond, "icpf") == ranked(work, "icpf")
        found = ranked(beyond, "anchored")
    for sku in LENGTHS:
        votes, _, size = tally(own, sku)
        by_cluster = {name for family, name in pooled if family == family_of(sku)}
        assert {name for name, *_ in found[sku][: len(by_cluster)]} == by_cluster
        assert len(found[sku]) >= CONFIG.model.candidates
        for name, score, _ in found[sku]:
            assert score == pytest.approx(0.7 * votes[name] / size + 0.3 * (name in by_cluster))
