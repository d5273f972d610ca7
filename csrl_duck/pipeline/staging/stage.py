"""From the user's tables to the work tables of one origin: `items`, `calendar`, `series` and `checks`."""

from datetime import date

from csrl_duck.config import Config
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError
from csrl_duck.frequency import Frequency
from csrl_duck.panel import Panel
from csrl_duck.pipeline.findings import Kinds, errors, look, note, note_kinds, record
from csrl_duck.pipeline.staging.calendar import build_calendar
from csrl_duck.pipeline.staging.covariates import describe_covariates
from csrl_duck.pipeline.staging.holidays import country_codes
from csrl_duck.pipeline.staging.inputs import Inputs
from csrl_duck.pipeline.staging.origin import find_timeline
from csrl_duck.pipeline.staging.overrides import match_overrides
from csrl_duck.pipeline.staging.series import build_series
from csrl_duck.pipeline.staging.side_tables import note_unmatched
from csrl_duck.timeline import Timeline

MAX_CELLS = 100_000_000
MAX_FORECASTS = 20_000_000


def stage(
    work: Workspace, config: Config, inputs: Inputs, as_of: date | None = None, horizon: int | None = None
) -> Panel:
    """The data as it could have been known on `as_of`. Of later rows, only the known columns are read.

    A `horizon` of 0 stages the history alone, and needs no plans.
    """
    work.progress.step("Checking the data")
    _begin(work, as_of)
    absurd = f"sales: {config.sales.demand!r} is too large to be a quantity: {{}}. Correct those rows."
    problems = errors(work, "absurd_demand", absurd, as_of=as_of or date.max)
    try:
        countries = country_codes(work, config.forecast.country)
    except InputError as error:
        countries = []
        problems += error.problems
    try:
        timeline = find_timeline(
            work, config, inputs.calendar, as_of, config.forecast.horizon if horizon is None else horizon
        )
        work = work.given(timeline=timeline, frequency=timeline.periods.frequency)
        build_calendar(work, config, inputs, timeline, countries)
    except InputError as error:
        raise InputError(*error.problems, *problems, *_item_problems(work, inputs, "sold_items")) from None

    naming = [side for _, side in inputs.plans if side.keys == inputs.keys]
    work.create("planning/lenders", keys=inputs.keys)
    work.create("staging/item_spans", plans=naming)
    covariates, faults = describe_covariates(work, config, inputs, timeline)
    if problems := [*problems, *_size_problems(work, timeline), *faults, *_item_problems(work, inputs, "item_spans")]:
        raise InputError(*problems)

    known, past = (tuple(c.field for c in covariates if c.known == ahead) for ahead in (True, False))
    panel = Panel(inputs.keys, known, past, inputs.attributes, timeline, timeline.horizon, bool(config.costs.holding))
    work = work.given(panel=panel)
    build_series(work, config, inputs, covariates, timeline)
    _note_items(work, config, inputs, panel)
    if config.overrides and panel.horizon:
        match_overrides(work, inputs.overrides)
    return panel


def find_frequency(work: Workspace, config: Config, inputs: Inputs, as_of: date | None) -> Frequency:
    """The length of a period, for what must be put in periods before it is known how far to stage."""
    _begin(work, as_of)
    return find_timeline(work, config, inputs.calendar, as_of, 0).periods.frequency


def _begin(work: Workspace, as_of: date | None) -> None:
    work.create("checks/checks", sources=work.has("source_checks"))
    work.create("staging/sales_dates", as_of=as_of or date.max)
    work.create("staging/sold_items", as_of=as_of or date.max)


def _size_problems(work: Workspace, timeline: Timeline) -> list[str]:
    [(items, cells)] = work.rows("staging/panel_size")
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


def _item_problems(work: Workspace, inputs: Inputs, table: str) -> list[str]:
    """What is wrong with the attributes and costs of the items in `table`."""
    problems = errors(work, "conflicting_facts", "items: rows disagree about {}. Keep one row for each.", table=table)
    faults = {
        "conflict": "rows disagree about {}. Keep one row for each, or name all of the keys in `item`.",
        "invalid": "both costs must be above 0, and are not for {}. Correct them; "
        "a service level lies between 0 and 1, and price > unit_cost > salvage.",
        "none": "most items have none: {}. Check that the keys match the sales, or set costs.default.",
    }
    found = look(work, "item_costs", faults, table=table)
    most = sum(count for count, _ in found.values()) / 2
    invalid, lacking = (found.get(kind, (0, ""))[0] for kind in ("invalid", "none"))
    # A few such items get no quantity. When it is most of them, a column or a key is wrong.
    if invalid <= most:
        del faults["invalid"]
    if not inputs.costs or lacking <= most:
        del faults["none"]
    return problems + [f"costs: {fault.format(found[kind][1])}" for kind, fault in faults.items() if kind in found]


def _note_items(work: Workspace, config: Config, inputs: Inputs, panel: Panel) -> None:
    least = config.model.min_history or panel.frequency.min_history
    states: Kinds = {
        "short": ("info", f"Items with under {least} {panel.frequency}s of history", "They get no model of their own."),
        "only_zeros": ("info", "Items that have never sold", "Forecast near 0."),
        "untried": ("info", "Young items with no sale yet", "Forecast as a fading share of what similar items sell."),
        "stopped": ("info", "Items that stopped selling", "Forecast near 0."),
        "ended": ("info", "Items past their end", "Forecast as 0, and not ordered."),
        "new": ("info", "New items", "Forecast from similar items."),
        "unlisted": ("info", "Items with no sales, and no launch or plan in the horizon", "No forecast and no order."),
    }
    note_kinds(work, "item_states", states, least=least)
    costs: Kinds = {
        "default": ("info", "Items with no costs of their own", "They take costs.default."),
        "none": ("warning", "Items with no costs", "No quantity. Add their costs, or set costs.default."),
        "invalid": (
            "warning",
            "Items whose costs are not above 0, as when the price is below the unit cost",
            "No quantity. Correct their costs.",
        ),
    }
    note_kinds(work, "item_costs", costs, table="item_spans")
    if odd := look(work, "odd_lenders", ["factor", "unknown"]) if inputs.items and inputs.items.has("alike") else {}:
        if "factor" in odd:
            raise InputError(f"items: like_factor must be above 0, and is not for {odd['factor'][1]}. Correct it.")
        record(work, "warning", "Items that are like one with no sales", *odd["unknown"], "They borrow no history.")
    if inputs.items:
        note(work, "undescribed_items", "warning", "Items missing from the items table", "They have no attributes.")
    if inputs.launches_lack_a_key:
        action = "No forecast and no order. Give each a row of stock, or of plans, wherever it will sell."
        note(
            work, "unplaced_launches", "warning", "New products that no table puts anywhere", action, side=inputs.items
        )
    for side in filter(None, (inputs.items, inputs.costs)):
        note_unmatched(work, side)
    for side in filter(None, (inputs.availability, inputs.verdicts, *(side for _, side in inputs.plans))):
        note_unmatched(work, side, "warning")
