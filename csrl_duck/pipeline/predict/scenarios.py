"""Forecasts under other plans, with the same model. Each works in a schema whose tables hide the plan's own."""

from csrl_duck.engine.batches import run_in_batches
from csrl_duck.engine.steps import run
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError
from csrl_duck.pipeline.features.history import GROUP_STEPS, plan_steps
from csrl_duck.pipeline.features.spillovers import find_spillovers
from csrl_duck.pipeline.findings import note, record
from csrl_duck.pipeline.predict import Forecast
from csrl_duck.pipeline.predict.blending import ask_models


def try_scenarios(forecast: Forecast) -> None:
    """Leaves `scenarios`, if there are any."""
    work = forecast.tables
    for scenario in forecast.panel.scenarios:
        work.progress.step(f"Trying the scenario {scenario.name}")
        with work.schema("scenario").about(scenario) as tried:
            tried.create("predict/scenarios/scenario_series", "series", custom=scenario.custom)
            tried.store("scenario_items", "select distinct item from series")
            if tried.is_empty("scenario_items"):
                record(work, "warning", "A scenario matches nothing", 1, scenario.name, "Check its `where`.")
                continue
            planned = work.located("series")
            if (price := forecast.panel.price) in scenario.changed and price:
                free = f"select item, t from {{}} where t > 0 and {price.column} <= 0"
                if tried.db.execute(f"{free.format('series')} except {free.format(planned)}").fetchall():
                    raise InputError(f"scenarios.{scenario.name}: a price must be above 0.")
            tried.create("predict/scenarios/scenario_unplanned", "unplanned_periods", planned=planned)
            tried.create("stage/prices/prices")
            if forecast.model.spec.settings.learns:
                _forecast_again(tried, forecast)
            tried.append("predict/scenarios/scenarios", into=work, planned=planned)
    if work.has("scenarios"):
        action = "The models have nothing to go by there: see `unseen` in csrl.scenarios."
        note(work, "unseen_values", "warning", "Scenario values that an item's history has not seen", action)


def _forecast_again(tried: Workspace, forecast: Forecast) -> None:
    """The past is the same, so only what depends on the plans is worked out again, for the items that it touches."""
    panel, planned = forecast.panel, forecast.tables.located
    find_spillovers(tried, panel, only="scenario_items")
    run_in_batches(tried, *plan_steps(tried, panel), keep=["period_effects", "item_plans"], only="scenario_items")
    tried.create("predict/scenarios/scenario_plans", "item_plans", planned=planned("item_plans"))
    if forecast.model.spec.settings.trains:
        run(tried, *GROUP_STEPS)
    ask_models(tried, panel, forecast.model.spec, only="scenario_items")
    tried.create("predict/own_history_distributions")
