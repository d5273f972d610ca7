"""From the user's tables to the work tables of one origin. `read_inputs` runs once, and `stage` for each origin."""

from dataclasses import replace
from datetime import date

from csrl_duck.config import Config
from csrl_duck.engine.steps import run
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError
from csrl_duck.panel import Panel
from csrl_duck.pipeline.findings import errors, note_sources
from csrl_duck.pipeline.stage import named_columns
from csrl_duck.pipeline.stage.calendar import build_calendar
from csrl_duck.pipeline.stage.covariates import describe_covariates
from csrl_duck.pipeline.stage.holidays import country_codes
from csrl_duck.pipeline.stage.inputs import Inputs, noting, read_inputs
from csrl_duck.pipeline.stage.item_checks import item_problems, note_items
from csrl_duck.pipeline.stage.origin import find_timeline, reaching
from csrl_duck.pipeline.stage.overrides import match_overrides
from csrl_duck.pipeline.stage.parts import stage_parts
from csrl_duck.pipeline.stage.prices import stage_prices
from csrl_duck.pipeline.stage.series import build_series
from csrl_duck.pipeline.stage.stock import Reach, schedule_orders, stage_stock
from csrl_duck.timeline import Timeline

__all__ = ["Inputs", "read_inputs", "stage"]

MAX_CELLS = 100_000_000
MAX_FORECASTS = 20_000_000


def stage(inputs: Inputs, config: Config, as_of: date | None = None, ahead: bool = True) -> Panel:
    """The data as it could have been known on `as_of`. Of later rows, only the known columns are read.

    Unless `ahead`, it is the history alone, which needs no plans or stock. The inputs' table `checks` starts afresh.
    """
    inputs.tables.create("checks/checks")
    work = inputs.tables.schema("panel").about(inputs, config)
    work.progress.step("Checking the data")
    timeline, reach, problems = _calendar(work, inputs, config, as_of, ahead)
    work = work.about(timeline, timeline.periods.frequency)
    run(work, "stage/series/lenders", "stage/series/item_spans")
    covariates, lacking = describe_covariates(work, config, inputs, timeline)
    if lacking := _size_problems(work, timeline) + lacking:
        lacking += reach.reasons if reach else []
    if problems := [*problems, *lacking, *item_problems(work, inputs, "item_spans")]:
        raise InputError(*problems)

    build_series(work.about(covariates), config, inputs, covariates, timeline)
    [facts] = work.rows("stage/series/panel_facts", covariates=covariates)
    panel = Panel(work, config, timeline, inputs.keys, inputs.attributes, covariates.known, covariates.past, *facts)
    panel = named_columns.resolved(panel)
    work = work.about(panel)
    note_items(work, config, inputs, panel)
    if reach:
        stage_stock(work, inputs, panel, reach)
    stage_prices(work, panel, ordering=bool(reach))
    if config.forecast.parts and ahead:
        stage_parts(work, panel)
    if overridden := bool(config.overrides and ahead):
        match_overrides(work, inputs.overrides)
    run(work, "stage/series/item_horizons", "stage/series/group_members", ordering=bool(reach), overridden=overridden)
    return replace(panel, tables=work)


def _calendar(
    work: Workspace, inputs: Inputs, config: Config, as_of: date | None, ahead: bool
) -> tuple[Timeline, Reach | None, list[str]]:
    """Leaves `slots` and `calendar`, as far ahead as the orders need. Also returns the problems that can wait."""
    note_sources(work)
    run(work, "stage/calendar/sales_dates", "stage/calendar/sold_items", as_of=as_of or date.max)
    absurd = f"sales: {config.sales.demand!r} is too large to be a quantity: {{}}. Correct those rows."
    problems = errors(work, "absurd_demand", absurd, as_of=as_of or date.max)
    countries, reach = [], None
    with noting(problems):
        countries = country_codes(work, config.forecast.country)
    try:
        timeline = find_timeline(work, config, inputs.calendar, as_of)
        if ahead:
            timeline = reaching(timeline, config.forecast.horizon)
        if ahead and config.stock:
            with noting(problems):
                reach = schedule_orders(work, inputs, config, timeline, as_of)
                timeline = reach.timeline
        build_calendar(work.about(timeline, timeline.periods.frequency), config, inputs, timeline, countries)
    except InputError as error:
        raise InputError(*error.problems, *problems, *item_problems(work, inputs, "sold_items")) from None
    return timeline, reach, problems


def _size_problems(work: Workspace, timeline: Timeline) -> list[str]:
    [(items, cells)] = work.rows("stage/series/panel_size")
    if cells > MAX_CELLS:
        return [
            f"sales: {items:,} items make {cells:,} item-{timeline.grain.frequency}s, past the limit of {MAX_CELLS:,}. "
            "Check sales.item; or use less history, fewer items, or rows summed to weeks."
        ]
    if items * timeline.horizon > MAX_FORECASTS:
        return [
            f"forecast.horizon: {timeline.horizon:,} periods for {items:,} items is past the limit of "
            f"{MAX_FORECASTS:,} forecasts. Shorten it."
        ]
    return []
