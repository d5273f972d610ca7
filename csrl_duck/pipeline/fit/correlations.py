"""Learns how errors hang together, over periods and over the items of a group. Sums of forecasts need both."""

from csrl_duck.decisions.groups import USUAL_GROUP_CORRELATION
from csrl_duck.decisions.paths import USUAL_CORRELATION, variance_ratio_slope
from csrl_duck.engine.workspace import Workspace


def learn_correlations(work: Workspace, periods: int) -> None:
    """The first is made to suit totals of so many periods."""
    work.create("fit/plain_levels", periods=periods)
    work.create("fit/correlations", periods=periods, ratio_slope=variance_ratio_slope(periods), usual=USUAL_CORRELATION)
    work.create("fit/group_correlations", usual=USUAL_GROUP_CORRELATION)
