"""Splits each day's forecast among the parts of the day. The models know only days."""

from csrl_duck.decisions.parts import KINDS, split_days
from csrl_duck.engine.batches import run_in_batches
from csrl_duck.engine.steps import Step, run
from csrl_duck.engine.udfs import Function
from csrl_duck.pipeline.predict import Forecast

_SPLIT = Function("split_days", split_days, "parts struct(t integer, part integer, share double, quantiles double[])[]")


def split_into_parts(forecast: Forecast) -> None:
    """Leaves `part_forecasts`, if the config has parts."""
    work = forecast.tables
    if forecast.panel.config.forecast.parts:
        shared = ("part_days", "sale_sizes", "part_feeds", "opening_hours", "group_profiles")
        run(work, *(f"predict/parts/{name}" for name in shared), kinds=KINDS)
        steps = (Step("predict/parts/part_distributions", _SPLIT), "predict/parts/part_forecasts")
        run_in_batches(work, *steps, keep=["part_forecasts"], title="Splitting the days", effort=0.5)
