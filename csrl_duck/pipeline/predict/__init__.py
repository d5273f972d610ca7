"""From a model and a panel to each item's distributions, and the quantities that cost least."""

from dataclasses import dataclass

from csrl_duck.decisions.totals import sum_periods
from csrl_duck.engine.batches import run_in_batches
from csrl_duck.engine.steps import Step, run
from csrl_duck.engine.udfs import Function
from csrl_duck.engine.workspace import Workspace
from csrl_duck.models.faults import Fault
from csrl_duck.panel import Panel
from csrl_duck.pipeline.features.history import history_of
from csrl_duck.pipeline.model import Model
from csrl_duck.pipeline.predict.blending import ask_models

SUMMING = Step(
    "predict/sums",
    Function("sum_periods", sum_periods, "sums struct(item integer, periods integer, quantiles double[])[]"),
)


@dataclass(frozen=True)
class Forecast:
    """`tables` has `distributions` and `sums` to each item's horizon, and `forecasts` and `totals` to the user's."""

    tables: Workspace
    panel: Panel
    model: Model
    faults: tuple[Fault, ...] = ()
    """Those of the fit too."""


def predict(model: Model, panel: Panel) -> Forecast:
    """Fits nothing. An item that the model does not know is served by the prior and the pooled networks."""
    model.require(panel)
    faults_before = len(panel.tables.faults)
    work = history_of(panel, model).schema("forecast", model.tables)
    ask_models(work, panel, model.spec, title="Forecasting")
    run(
        work,
        "predict/item_sources",
        "predict/precedents",
        "predict/item_correlations",
        "predict/own_history_distributions",
        "predict/borrowed_distributions",
        "predict/unaltered_distributions",
        "predict/override_changes" if panel.config.overrides else None,
        "predict/distributions",
    )
    steps = ("predict/forecasts", SUMMING, "predict/totals")
    run_in_batches(work, *steps, keep=["forecasts", "sums", "totals"], title="Choosing quantities", effort=0.3)
    return Forecast(work, panel, model, (*model.faults, *work.faults[faults_before:]))
