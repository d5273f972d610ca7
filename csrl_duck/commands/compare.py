"""The paper's experiment: feature sets, learners and losses, judged on a chronological split of each item."""

from dataclasses import dataclass, replace
from datetime import date
from functools import partial

import pyarrow as pa

from csrl_duck.commands.job import open_job
from csrl_duck.config import Config
from csrl_duck.config.compare import Compare, ComparedLearner, FeatureSet
from csrl_duck.config.model import Loss, Settings
from csrl_duck.engine.batches import run_in_batches
from csrl_duck.engine.steps import Step, run
from csrl_duck.engine.udfs import Function
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import CsrlError, InputError
from csrl_duck.models.comparison import NETWORKS, try_feature_sets
from csrl_duck.models.ensemble import Ensemble
from csrl_duck.models.partition import Partition
from csrl_duck.panel import Done, Panel
from csrl_duck.pipeline.features.feature_set import choose_features
from csrl_duck.pipeline.features.history import first_history
from csrl_duck.pipeline.fit import selection
from csrl_duck.pipeline.fit.own_models import build_examples
from csrl_duck.pipeline.fit.pooled import training_draws
from csrl_duck.pipeline.stage import Inputs, stage
from csrl_duck.progress import Progress

_PAPER_MIN_HISTORY = 50
# Each feature set is tested against those that it is meant to improve on.
_PAIRS = (
    ("primary", "all_features"),
    ("icpf", "all_features"),
    ("icpf", "primary"),
    ("anchored", "icpf"),
    ("anchored", "random_subspace"),
)
_TRIED = "failure varchar, points struct(feature_set integer, t integer, point double)[]"


@dataclass(frozen=True)
class Comparison:
    """The paper's tables, in the order of the config's grid."""

    panel: Panel
    costs: pa.Table
    """As `csrl.comparison`."""
    sizes: pa.Table
    """For each feature set, how many items have how many features."""
    tests: pa.Table
    """As `csrl.comparison_tests`."""


def run_compare(
    config: Config, as_of: date | None = None, workers: int | None = None, progress: Progress | None = None
) -> Comparison:
    """Compares, and stores the results."""
    with open_job("compare", config, workers, progress) as job:
        work, panel = done = compare(job.read_inputs(), config, as_of)
        job.land(done, as_of)
        work.create("commands/compare/size_bands")
        tables = ("comparison", "size_bands", "comparison_tests")
        return Comparison(panel, *(work.table(name).to_arrow_table() for name in tables))


def compare(inputs: Inputs, config: Config, as_of: date | None = None) -> Done:
    """Leaves `comparison`, `comparison_costs`, `comparison_sizes` and `comparison_tests`."""
    paper = config.compare.protocol == "paper"
    config = config.for_earlier_origins(horizon=1 if paper else config.forecast.horizon)
    settings = config.compare.settings(config.model).model_copy(update={"method": "all_features"})
    panel = replace(stage(inputs, config, as_of, ahead=False), price=None)
    whole = _build_examples(panel, settings, paper)
    work = whole.schema("comparison")
    work.create("commands/compare/split_examples", "examples", unsplit=whole.located("examples"), ballot=None)
    _select(work, whole, config.compare, settings)
    for cell, (learner, loss) in enumerate(config.compare.grid):
        models = [_variant(settings, paper, learner, loss, method) for method in config.compare.methods]
        step = Step(
            "commands/compare/cell_costs", Function("try_feature_sets", partial(try_feature_sets, models), _TRIED)
        )
        run_in_batches(work, step, keep=["cell_costs"], title=f"Fitting {learner} on {loss}", cell=cell)
    _tabulate(work)
    return Done(work, panel)


def _build_examples(panel: Panel, settings: Settings, paper: bool) -> Workspace:
    """Leaves `examples` and `compared_items`."""
    least = _PAPER_MIN_HISTORY if paper else settings.least_history(panel.frequency)
    nothing = InputError(
        f"compare: there is nothing to score. An item needs costs, {least} {panel.frequency}s of history, "
        "sales early in its training part and known demand in its test part. "
        f"Give more history{'' if paper else ', or lower model.min_history'}."
    )
    panel.tables.create("commands/compare/item_splits", least_history=least)
    if panel.tables.is_empty("item_splits"):
        raise nothing
    # Nothing may be learnt from a test part. So there are no effects, and attributes are judged at the earliest cut.
    with panel.tables.schema("earliest") as earliest:
        earliest.store(
            "series", "select * replace (t - cut as t) from series, (select min(cut) as cut from item_splits)"
        )
        features = choose_features(replace(panel, tables=earliest), panel.horizon, effects=False, scaled=not paper)
    work = first_history(panel, settings, features)
    build_examples(work, panel, features, training_draws(work))
    work.create("commands/compare/compared_items")
    if work.is_empty("compared_items"):
        raise nothing
    return work


def _select(work: Workspace, whole: Workspace, compared: Compare, settings: Settings) -> None:
    """Leaves `feature_sets`, which serve every learner and loss. A fault stops it, or a baseline would suffer."""
    marking = selection.marker(settings, fallback=None, as_published=compared.protocol == "paper")
    votes = not selection.MARKING.isdisjoint(compared.methods)
    work.store("own_items", "select item, periods from compared_items")
    if votes:
        selection.mark_items(work, marking, "own_items")
    for (ballot,) in work.db.execute("select distinct ballot from compared_items order by ballot").fetchall():
        with work.schema("ballot") as then:
            if votes:
                then.create(
                    "commands/compare/split_examples", "examples", unsplit=whole.located("examples"), ballot=ballot
                )
                _hold_ballot(then, work, marking, compared, ballot)
            then.store("own_items", f"select item, periods from compared_items where ballot = {ballot}")
            for number, method in enumerate(compared.methods):
                then.about(settings.model_copy(update={"method": method})).create("fit/selection/chosen_features")
                then.append("commands/compare/feature_sets", into=work, feature_set=number)


def _hold_ballot(then: Workspace, work: Workspace, marking: Function, compared: Compare, ballot: int) -> None:
    """Leaves `cluster_votes` as they stood at the ballot. An item whose training part had ended keeps its marks."""
    then.create("commands/compare/ballot_voters", "voters", ballot=ballot)
    then.store("still_training", "from voters where trains_on")
    selection.mark_items(then, marking, "still_training")
    then.store(
        "item_marks",
        f"from item_marks union all from {work.located('item_marks')} anti join still_training using (item)",
    )
    selection.count_votes(then, marking, compared.methods)
    then.drop("item_marks")


def _variant(settings: Settings, paper: bool, learner: ComparedLearner, loss: Loss, method: FeatureSet) -> Ensemble:
    choices = {"learner": learner.removeprefix("plain_"), "loss": loss, "method": method}
    model = Ensemble.of(settings.model_copy(update=choices))
    if paper or learner == "plain_network":
        return replace(model, learner=replace(model.learner, stand_in=NETWORKS.get(learner)))
    return model


def _tabulate(work: Workspace) -> None:
    work.create("commands/compare/variants")
    work.create("commands/compare/comparison_costs")
    [(known, scored, failed, failure)] = work.rows("commands/compare/coverage")
    if not scored:
        raise CsrlError(f"compare: no item's models could all be fitted. {failure}")
    if failed:
        work.progress.info(f"Left out {failed:,} items for which a model failed, such as {failure}")
    if unfit := known - scored - failed:
        work.progress.info(f"Left out {unfit:,} of {known:,} items, for want of costs, history or sales.")
    work.create("commands/compare/comparison_sizes")
    work.create("commands/compare/comparison")
    tail = Function("upper_tail", _upper_tail, "chance double")
    run(work, Step("commands/compare/comparison_tests", tail), pairs=_PAIRS)


def _upper_tail(test: Partition) -> Partition:
    """Student's t distribution, which DuckDB lacks."""
    from scipy.special import stdtr

    return {} if test["t"] is None else {"chance": stdtr(test["degrees"], -test["t"])}
