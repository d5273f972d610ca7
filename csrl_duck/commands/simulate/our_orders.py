"""Replays csrl's orders: by each item's costs, and for the curve of stock against service, at some service levels."""

from contextlib import ExitStack
from dataclasses import replace
from datetime import date
from itertools import groupby

from csrl_duck.commands.origins import earlier_panel
from csrl_duck.commands.simulate.shelves import Policy, pass_period, trying
from csrl_duck.config.forecast import MAX_HORIZON
from csrl_duck.config.stock import Stock
from csrl_duck.engine.workspace import Workspace
from csrl_duck.panel import Panel
from csrl_duck.pipeline.decide import choose_orders, describe_shelves
from csrl_duck.pipeline.fit import refreshed
from csrl_duck.pipeline.model import Model
from csrl_duck.pipeline.predict import Forecast, predict
from csrl_duck.pipeline.stage import Inputs
from csrl_duck.pipeline.stage.lead_times import learn_lead_times
from csrl_duck.pipeline.stage.stock import load_order_periods, schedule

_POLICIES = [Policy("csrl"), *(Policy("service_level", level) for level in (0.5, 0.8, 0.95, 0.99))]


def replay_ours(work: Workspace, inputs: Inputs, latest: Panel, stock: Stock, periods: int, reach: int) -> None:
    """The model is fitted at the first origin only. Origins lie `spacing` apart, counted back from the latest.

    It also fills `reviews`, which the rules then keep to.
    """
    config, timeline = latest.config, latest.timeline
    spacing = min(config.simulation.spacing or max(7 // latest.frequency.days, 1), periods)
    # An early origin has too few dates to tell the frequency by.
    earlier = config.for_earlier_origins(frequency=latest.frequency.name, horizon=min(spacing - 1 + reach, MAX_HORIZON))
    ageless = config.refresh.model_copy(update={"max_age_days": (date.max - date.min).days})
    earlier, inputs = earlier.model_copy(update={"refresh": ageless}), replace(inputs, tables=inputs.tables.quiet())
    # A forecast serves until the next origin.
    work.store("order_reach", f"select item, least(periods + {spacing - 1}, {MAX_HORIZON}) as periods from order_reach")
    model: Model | None = None
    origins = groupby(range(1 - periods, 1), lambda period: max((period - 1) // spacing * spacing, -periods))
    with trying(work, _POLICIES, periods, "Replaying the orders") as trial:
        for origin, served in origins:
            with ExitStack() as stack:
                forecast = None
                for period in served:
                    if work.rows("commands/simulate/due_counts", period=period, origin=0):
                        if not forecast:
                            cutoff = timeline.periods.last_day(timeline.origin_number + origin)
                            panel = stack.enter_context(earlier_panel(inputs, earlier, cutoff))
                            forecast = _forecast(model, _with_own_horizons(panel, work, latest.horizon), stack)
                            model = forecast.model
                        known = forecast.panel.timeline.origin_number - timeline.origin_number
                        _order(work, trial, forecast, stock, period, known)
                    pass_period(trial, period)


def _with_own_horizons(panel: Panel, work: Workspace, asked: int) -> Panel:
    """A panel that was staged for the furthest order, with each item's horizon as a run would set it."""
    panel = replace(panel, config=panel.config.for_earlier_origins(horizon=min(asked, panel.horizon)))
    tables = panel.tables.about(panel)
    tables.store("order_reach", f"from {work.located('order_reach')}")
    tables.create("stage/series/item_horizons", ordering=True, overridden=False)
    return replace(panel, tables=tables)


def _forecast(model: Model | None, panel: Panel, stack: ExitStack) -> Forecast:
    """`stack` drops the earlier model once its successor's forecast has served."""
    if model:
        stack.enter_context(model.tables)
    load_order_periods(panel.tables, panel.timeline)
    panel.tables.create("stage/stock/order_periods")
    learn_lead_times(panel.tables, panel.timeline.last_day, with_open_orders=False)
    forecast = predict(refreshed(model, panel, panel.config.model), panel)
    describe_shelves(forecast.tables)
    return forecast


def _order(work: Workspace, trial: Workspace, forecast: Forecast, stock: Stock, period: int, origin: int) -> None:
    """Adds every policy's orders to `placed_lots`. The policies' shelves stand in for the user's."""
    with trial.schema("shelves", forecast.tables).about(forecast.panel, forecast.panel.timeline) as shelves:
        shelves.create("commands/simulate/due_counts", "stock_counts", period=period, origin=origin)
        schedule(shelves)
        shelves.create("commands/simulate/due_schedule", "schedule", start=period - origin - 1)
        shelves.append("commands/simulate/reviews", into=work, origin=origin)
        shelves.create("commands/simulate/known_lots", "lots", period=period)
        choose_orders(shelves, forecast, stock)
        shelves.append("commands/simulate/placed_lots", into=trial, period=period, orders="order_choices")
