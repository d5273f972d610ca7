"""A panel's history as a model sees it: the clusters, the effects, and the levels of items and of their groups."""

from csrl_duck.config.model import Settings
from csrl_duck.engine.batches import run_in_batches
from csrl_duck.engine.steps import Steps, run
from csrl_duck.engine.workspace import Workspace
from csrl_duck.panel import Panel
from csrl_duck.pipeline.features import seasons
from csrl_duck.pipeline.features.clusters import clustering
from csrl_duck.pipeline.features.feature_set import Features
from csrl_duck.pipeline.features.spillovers import find_spillovers
from csrl_duck.pipeline.model import Model


def history_of(panel: Panel, model: Model) -> Workspace:
    """It is worked out once for a panel and a model, so that `predict` need not repeat what `fit` did."""
    if model.tables.name not in panel.histories:
        work = panel.tables.schema("history", model.tables)
        panel.histories[model.tables.name] = _describe(work, panel, model.spec.settings, model.spec.features)
    return panel.histories[model.tables.name]


def first_history(panel: Panel, settings: Settings, features: Features) -> Workspace:
    """For a model that has yet to be fitted. It also learns the clusters, and the prior of the items' effects."""
    work = panel.tables.schema("history")
    work.create("fit/no_models", "item_models")
    work.store("cluster_votes", "select 0 as cluster limit 0")
    return _describe(work, panel, settings, features)


def _describe(work: Workspace, panel: Panel, settings: Settings, features: Features) -> Workspace:
    work = work.about(panel, settings, features)
    work.load("features", features.table())
    work.progress.step("Clustering items")
    run(work, clustering(settings))
    if settings.learns:
        run(work, "features/groups/memberships", "features/seasons/calendar_terms")
    if features.effects:
        seasons.find_group_effects(work, panel)
    if features.effects and panel.known:
        find_spillovers(work, panel)
    if features.effects and not work.has("effect_priors"):
        seasons.learn_priors(work, panel)
    run_in_batches(
        work,
        *(plan_steps(work, panel) if features.effects else seasons.NO_EFFECTS),
        "features/item_plans" if settings.learns and not features.effects else None,
        "features/item_levels",
        keep=("plan_effects", "period_effects", "item_plans", "item_levels"),
        title="Measuring levels",
        effort=0.5,
    )
    if settings.trains:
        run(work, *GROUP_STEPS)
    return work


GROUP_STEPS = ("features/groups/group_periods", "features/groups/group_windows")


def plan_steps(work: Workspace, panel: Panel) -> list[Steps]:
    """The steps for each item whose tables depend on its plans."""
    return [*seasons.item_effects(work, panel), "features/item_plans"]


def example_steps(panel: Panel, features: Features) -> list[Steps]:
    """From `example_keys` to `examples`. They need `first_origin`: the earliest origin that is asked for."""
    return [
        "features/item_means",
        "features/item_windows",
        "features/item_weekdays" if panel.frequency.daily else None,
        "features/item_years" if features.yearly else None,
        "features/custom/custom_values" if panel.custom else None,
        "features/examples",
    ]
