"""From a panel to a model. A pilot of the items teaches all that they share, and then each gets a model of its own."""

from math import ceil, log2

from csrl_duck.config.model import Settings
from csrl_duck.engine.steps import run
from csrl_duck.engine.workspace import Workspace
from csrl_duck.members.pretrained import pretrained_name
from csrl_duck.panel import Panel
from csrl_duck.pipeline.features.feature_set import Features, choose_features
from csrl_duck.pipeline.features.history import first_history, history_of
from csrl_duck.pipeline.fit import own_models, pooled
from csrl_duck.pipeline.fit.correlations import learn_correlations
from csrl_duck.pipeline.model import SHARED, Model, Spec, purpose_of, reads_of
from csrl_duck.pipeline.model_table import ModelTable


def fit(panel: Panel, settings: Settings, features: Features | None = None) -> Model:
    """`features` are chosen from the panel, unless they are given."""
    pretrained_name(settings, panel.config.folder)  # A mistake should not wait for the fitting.
    features = features or features_for(panel, settings)
    faults_before = len(panel.tables.faults)
    history = first_history(panel, settings, features)
    work = _choose_items(history)
    if settings.trains:
        pooled.fit_pooled(work, panel, settings, features)
        own_models.fit_own_models(work, panel, settings, features)
    if settings.learns:
        work.create("fit/blend_weights")
    learn_correlations(work, max(features.horizon, panel.frequency.short))
    reads, purpose = reads_of(panel), purpose_of(panel, settings)
    spec = Spec(fitted_on=panel.origin, settings=settings, features=features, reads=reads, purpose=purpose)
    return _model(work, history, panel, spec, faults_before)


def model_for(panel: Panel, given: ModelTable | None) -> Model:
    """The one that the user gave, or else a new fit."""
    return given.model(panel) if given else fit(panel, panel.config.model)


def extend(model: Model, panel: Panel) -> Model:
    """The same model, with one of its own for each item that is new or whose costs have changed."""
    model.require(panel)
    faults_before = len(panel.tables.faults)
    history = history_of(panel, model)
    work = _choose_items(history)
    [(new, repriced)] = work.db.execute("select count_if(not had_model), count_if(had_model) from own_items").fetchall()
    if new or repriced:
        counts = f"{new:,} that had none, and {repriced:,} whose costs changed"
        work.progress.info(f"Items that get a model of their own: {counts}.")
        own_models.build_examples(work, panel, model.spec.features, only="voters")
        own_models.fit_own_models(work, panel, model.spec.settings, model.spec.features)
    return _model(work, history, panel, model.spec, faults_before)


def refreshed(model: Model | None, panel: Panel, settings: Settings) -> Model:
    """The model extended, or a new one if that does not suit the panel."""
    if model and not (reason := model.unsuited(panel, settings)):
        return extend(model, panel)
    if model:
        panel.tables.progress.info(f"{reason}, so all are fitted afresh.")
    return fit(panel, settings)


def features_for(panel: Panel, settings: Settings) -> Features:
    """The models train as far ahead as three items in four are forecast.

    That is rounded up to the user's horizon, or twice it, four times and so on. So a few slow items change nothing.
    """
    if not settings.learns:
        return Features(horizon=panel.horizon, effects=False)
    [(usual,)] = panel.tables.db.execute("select quantile_disc(horizon, 0.75) from item_horizons").fetchall()
    features = choose_features(panel, panel.horizon * 2 ** ceil(log2(usual / panel.horizon)))
    return features if settings.trains else features.model_copy(update={"each": ()})


def _choose_items(history: Workspace) -> Workspace:
    work = history.schema("fit")
    run(work, "fit/own_items", "fit/pilot_items", "fit/selection/voters", size=pooled.PILOT_SIZE)
    work.store("own_models", "select * exclude (cluster) from item_models limit 0")
    return work


def _model(work: Workspace, history: Workspace, panel: Panel, spec: Spec, faults_before: int) -> Model:
    """Copies the model's tables to a schema that does not depend on the panel."""
    tables, faults = work.root.schema("model"), tuple(work.faults[faults_before:])
    work.append("fit/item_models", into=tables, fitted_on=spec.fitted_on)
    for name in work.holders().keys() & SHARED:
        tables.store(name, f"from {work.located(name)}")
    panel.histories[tables.name] = history
    # An item whose own model failed is tried again by itself.
    spoilt = sorted({fault.part for fault in faults} - {own_models.OWN_FIT})
    return Model(spec.model_copy(update={"faults": tuple(spoilt)}), tables, faults)
