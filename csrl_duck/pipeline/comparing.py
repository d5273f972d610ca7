"""The paper's experiment: feature sets, learners and losses, judged on a chronological split of each item."""

from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from itertools import pairwise

import pyarrow as pa

from csrl_duck.config import Config
from csrl_duck.config.compare import ComparedLearner, FeatureSet
from csrl_duck.config.model import Loss
from csrl_duck.engine.steps import Batched, Step, Udf, changed, run, tables_of
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import CsrlError, InputError
from csrl_duck.models.comparison import NETWORKS, try_feature_sets
from csrl_duck.models.ensemble import Ensemble
from csrl_duck.models.partition import Partition, Task
from csrl_duck.panel import Panel
from csrl_duck.pipeline import features, selection
from csrl_duck.pipeline.forecasting import MEASURING, SORTING, prepared
from csrl_duck.pipeline.job import open_job
from csrl_duck.pipeline.own_models import ensemble_of
from csrl_duck.pipeline.staging import Inputs, read_inputs, stage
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
_TRY = Udf(
    "try_feature_sets",
    lambda work: partial(try_feature_sets, work.context["variants"]),
    "failure varchar, points struct(feature_set integer, t integer, point double)[]",
)


def _marker(work: Workspace) -> Task:
    return partial(
        selection.mark_features, work.context["model"], as_published=work.context["compare"].protocol == "paper"
    )


def _on_training_part(step: Step, **instead: str) -> Step:
    """A step of a run's selection, as a comparison takes it. A fault stops it, or a baseline would suffer."""
    udf = step.udf and step.udf._replace(task=_marker, fallback=None)
    return replace(step, udf=udf, instead={"examples": "split_examples", **instead})


_MARKING = (
    Step("compare/split_examples"),
    Step("compare/voters"),
    Batched((_on_training_part(selection.MARKING, own_items="voters"),), "Selecting features"),
)
_COUNTING = (
    Step("compare/ballot_marks"),
    *changed(selection.VOTING, partial(_on_training_part, own_items="ballot_marks", item_marks="ballot_marks")),
)
_AT_BALLOT = (
    Step("compare/ballot_items"),
    Step("compare/marks_at_ballot", when="voting"),
    Step("compare/votes_at_ballot", when="voting"),
)
_CHOOSING = replace(
    selection.CHOOSING,
    instead={"own_items": "ballot_items", "item_marks": "marks_at_ballot", "cluster_votes": "votes_at_ballot"},
)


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
        work = job.work
        panel = compare(work, config, read_inputs(work, config), as_of)
        job.land(panel, as_of)
        work.create("compare/size_bands")
        tables = ("comparison", "size_bands", "comparison_tests")
        return Comparison(panel, *(work.db.table(name).to_arrow_table() for name in tables))


def compare(work: Workspace, config: Config, inputs: Inputs, as_of: date | None = None) -> Panel:
    """Leaves `comparison`, `comparison_costs`, `comparison_sizes` and `comparison_tests`."""
    paper, config = config.compare.protocol == "paper", config.for_earlier_origins()
    config = config.model_copy(update={"model": config.compare.settle(config.model)})
    # Every example lies in the past, so no plans are needed beyond the origin.
    panel = replace(stage(work, config, inputs, as_of, horizon=0), horizon=1 if paper else config.forecast.horizon)
    work = prepared(work, config, panel).given(
        compare=config.compare, validation_origins=[], learning=True, own_models=True, fitting=True, reusing=False
    )
    # Effects are estimated from all of the history, which here includes the test part.
    work = work.given(adjusting=False, price=None, **selection.context(config.compare.methods))
    work = _split(work.given(scaled=False, min_history=_PAPER_MIN_HISTORY) if paper else work)
    _select(work, config)
    _fit(work, config)
    _tabulate(work)
    return panel


def _split(work: Workspace) -> Workspace:
    """Leaves `examples` and `compared_items`."""
    work.create("compare/item_splits")
    _require_items(work, "item_splits")
    run(work, [*features.SURVEY[:-1], Step("compare/shared_attributes")])
    work = features.declared(work)
    examples = Batched(features.EXAMPLES, "Computing features", tables_of(features.EXAMPLES[:-1]))
    run(work, [*SORTING, MEASURING, *features.GROUP_WINDOWS, examples, Step("compare/compared_items")])
    _require_items(work, "compared_items")
    return work


def _require_items(work: Workspace, table: str) -> None:
    if not work.db.table(table).limit(1).fetchall():
        least, unit = work.context["min_history"], work.context["frequency"]
        cure = "Give more history" + (
            "" if work.context["compare"].protocol == "paper" else ", or lower model.min_history"
        )
        raise InputError(
            f"compare: there is nothing to score. An item needs costs, {least} {unit}s of history, "
            f"sales early in its training part and known demand in its test part. {cure}."
        )


def _select(work: Workspace, config: Config) -> None:
    """Leaves `feature_sets`, which serve every learner and loss."""
    ballots = [ballot for (ballot,) in work.rows("compare/ballots")]
    work.drop("ballot_votes", "own_marks", "feature_sets")
    # Last, with no ballot, the items whose training part ends after every ballot mark their features on all of it.
    for previous, ballot in pairwise([None, *ballots, None]) if work.context["voting"] else []:
        voting = work.given(previous=previous, ballot=ballot)
        run(voting, _MARKING)
        voting.append("compare/own_marks")
        if ballot is not None:
            run(voting, _COUNTING)
            voting.append("compare/ballot_votes")
    for ballot in ballots:
        run(work.given(ballot=ballot), _AT_BALLOT)
        for number, method in enumerate(config.compare.methods):
            run(work.given(model=config.model.model_copy(update={"method": method})), [_CHOOSING])
            work.append("compare/feature_sets", feature_set=number)


def _fit(work: Workspace, config: Config) -> None:
    """Leaves `variant_costs`."""
    work.create("compare/split_examples", ballot=None)
    work.drop("variant_costs")
    for cell, (learner, loss) in enumerate(config.compare.grid):
        models = [_variant(config, learner, loss, method) for method in config.compare.methods]
        step = Batched((Step("compare/cell_costs", udf=_TRY),), f"Fitting {learner} on {loss}")
        run(work.given(variants=models), [step])
        work.append("compare/variant_costs", cell=cell)


def _variant(config: Config, learner: ComparedLearner, loss: Loss, method: FeatureSet) -> Ensemble:
    choices = {"learner": learner.removeprefix("plain_"), "loss": loss, "method": method}
    model = ensemble_of(config.model.model_copy(update=choices))
    if config.compare.protocol == "paper" or learner == "plain_network":
        return replace(model, learner=replace(model.learner, stand_in=NETWORKS.get(learner)))
    return model


def _tabulate(work: Workspace) -> None:
    work.create("compare/variants")
    work.create("compare/comparison_costs")
    [(known, scored, failed, failure)] = work.rows("compare/coverage")
    if not scored:
        raise CsrlError(f"compare: no item's models could all be fitted. {failure}")
    if failed:
        work.progress.info(f"Left out {failed:,} items for which a model failed, such as {failure}")
    if unfit := known - scored - failed:
        work.progress.info(f"Left out {unfit:,} of {known:,} items, for want of costs, history or sales.")
    work.create("compare/comparison_sizes")
    work.create("compare/comparison")
    tail = Udf("upper_tail", lambda work: _upper_tail, "chance double")
    run(work.given(pairs=_PAIRS), [Step("compare/comparison_tests", udf=tail)])


def _upper_tail(test: Partition) -> Partition:
    """Student's t distribution, which DuckDB lacks."""
    from scipy.special import stdtr

    return {} if test["t"] is None else {"chance": stdtr(test["degrees"], -test["t"])}
