"""What a planner reads beside the forecast: its drivers, its sums over groups, and how each item was treated."""

from csrl_duck.decisions.groups import USUAL_GROUP_CORRELATION, band_group
from csrl_duck.engine.batches import run_in_batches
from csrl_duck.engine.steps import Step, run
from csrl_duck.engine.udfs import Function
from csrl_duck.members import MEMBERS
from csrl_duck.pipeline.faults import load_faults
from csrl_duck.pipeline.predict import Forecast

_BAND = Function(
    "band_group",
    band_group,
    "bands struct(step integer, low double, high double, revenue_low double, revenue_high double)[]",
)


def explain(forecast: Forecast) -> None:
    work, spec = forecast.tables, forecast.model.spec
    steps = ("predict/explain/explanations", "predict/explain/promotions", "predict/explain/actuals")
    run_in_batches(work, *steps, keep=["explanations", "actuals"], title="Finding the drivers", effort=0.1)
    load_faults(work, forecast.faults)
    work.create("predict/explain/item_notes", all_members=MEMBERS, fitted_on=spec.fitted_on)
    run(work, "predict/explain/item_attributes", "predict/explain/dates")
    if spec.settings.fits_items:
        run(work, "predict/explain/selected_features", "predict/explain/decompositions")
    if forecast.panel.price and work.has("item_spillovers"):
        run(work, "predict/explain/elasticities", "predict/explain/price_responses")
    work.progress.step("Adding up groups")
    run(work, Step("predict/explain/group_forecasts", _BAND), usual=USUAL_GROUP_CORRELATION)
