"""The one pipeline: from staged data to forecasts. Every command and SQL function goes through it."""

from dataclasses import replace

from csrl_duck.config import Config
from csrl_duck.engine.steps import Batched, Step, each_step, run, tables_of
from csrl_duck.engine.workspace import Workspace
from csrl_duck.members import MEMBERS, member_named
from csrl_duck.members.pretrained import load
from csrl_duck.panel import Panel
from csrl_duck.pipeline import blending, features, own_models, planning, results, seasons, selection, state
from csrl_duck.pipeline.faults import load_faults, note_faults
from csrl_duck.pipeline.reuse import plan_reuse, store_kept
from csrl_duck.pipeline.scenarios import read_scenarios, try_scenarios

PILOT_SIZE = 2000

_FEATURES = tables_of(features.EXAMPLES[:-1])
# These steps need to know the features, which `SURVEY` finds out.
SORTING = (
    *features.GROUPING,
    Step("fit/kept_item_models", when="reusing"),
    Step("fit/own_items", when="own_models"),
    *state.SORTING,
    Step("fit/pilot_items"),
    Step("fit/other_items"),
    Step("fit/validation_items"),
)
MEASURING = Batched(
    (*features.PLANS, features.LEVELS, Step("fit/recent_quantiles"), *state.SETTLING),
    "Measuring levels",
    (*tables_of(seasons.OF_ITEMS), "structure_summaries"),
    effort=0.5,
    only="recomputed_items",
)
_MARKING = (*features.EXAMPLES, state.SETTLING_YEARS, selection.MARKING)
# A pilot of the items teaches all that they share.
LEARNING = (
    *features.GROUP_WINDOWS,
    state.SETTLING_GROUPS,
    Batched(_MARKING, "Computing and selecting features", _FEATURES, only="pilot_items"),
    *selection.VOTING,
    *blending.POOLING,
    Batched((*own_models.FITTING, blending.TRYING), "Fitting each item", only="pilot_items"),
    *blending.WEIGHING,
    Batched(blending.BLENDING, "Blending", ("member_distributions",), effort=0.5, only="pilot_items"),
)
# Each of the others then goes from features to forecast within its batch.
OTHERS = Batched(
    (*_MARKING, *own_models.FITTING, *blending.BLENDING),
    "Forecasting the items",
    (*_FEATURES, "examples", "item_marks", "member_distributions"),
    only="other_items",
    adds=True,
)
RESULTS = (*results.STEPS, *planning.STEPS)
STEPS = (*features.SURVEY, *SORTING, MEASURING, *LEARNING, OTHERS, results.CORRELATING, *RESULTS)
_KEPT = [step.table for step in each_step(STEPS) if step.kept]


def forecast(
    work: Workspace, config: Config, panel: Panel, stored: bool = False, explained: bool = True, lands: bool = False
) -> Workspace:
    """Leaves the result tables. With `stored`, it reuses the `stored_*` models that are still good.

    Unless `explained`, it leaves out the drivers and groups, which nobody reads for a backtest's origins.
    One that `lands` also leaves the running state for a refresh.
    """
    earlier = len(work.faults)
    work = prepared(work, config, panel).given(explained=explained)
    work = work.given(**plan_reuse(work, config, _KEPT, stored))
    work = work.given(**state.keeping_state(work)) if lands else work
    run(work, features.SURVEY)
    work = features.declared(work)
    run(work, (*SORTING, MEASURING))
    state.rolled(work, MEASURING)
    run(work, LEARNING)
    trains = work.context["own_models"] and work.context["fitting"]
    others = OTHERS if trains else replace(OTHERS, effort=0.4)
    run(work.given(piloting=False, training=trains, draws=1, validation_origins=[]), [others])
    state.rolled(work, others)
    run(work, [results.CORRELATING])
    load_faults(work, work.faults[earlier:])
    run(work, RESULTS)
    store_kept(work, _KEPT, work.faults[earlier:])
    try_scenarios(work, work.context["scenarios"])
    note_faults(work)
    return work


def prepared(work: Workspace, config: Config, panel: Panel) -> Workspace:
    """The workspace with the values that the templates read, and that decide which steps run."""
    model, pretrained = config.model, _pretrained(config)
    taking_part = {"network": True, "own_model": model.fits_items, "pretrained": pretrained}
    work = work.given(
        panel=panel,
        frequency=panel.frequency,
        model=model,
        horizon=config.forecast.horizon,
        min_history=model.min_history or panel.frequency.min_history,
        own_clusters=config.items.cluster is not None,
        learning=model.method != "recent_quantile",
        adjusting=model.method != "recent_quantile",
        own_models=model.fits_items,
        pooled=model.pools,
        piloting=True,
        training=True,
        pilot_size=PILOT_SIZE,
        members=[name for name in MEMBERS if taking_part.get(name, model.pools)],
        pretrained=pretrained,
        overriding=config.overrides is not None,
        groups=planning.groups(config, panel),
        all_members=MEMBERS,
        member_named=member_named,
        **selection.context([model.method] if model.fits_items else []),
    )
    work = work.given(**features.context(work, config, panel), scenarios=read_scenarios(work, config, panel))
    return work.given(**state.settling_afresh(work, config))


def _pretrained(config: Config) -> str | None:
    """The model's folder or name. It is loaded at once, so that a mistake does not wait for the fitting."""
    if not (config.model.pools and (written := config.model.pretrained)):
        return None
    name = "amazon/chronos-2" if written is True else written
    name = str(config.path(name)) if config.path(name).is_dir() else name
    load(name)
    return name
