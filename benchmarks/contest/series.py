"""What the peers share. Each has `forecast(series, frequency)`, which returns `item`, `t` and a column per level."""

import numpy as np
import pandas as pd

INTERVALS = [10, 20, 30, 40, 50, 60, 70, 80, 90, 95, 98]
LEVELS = sorted({0.5, *((100 + side * width) / 200 for width in INTERVALS for side in (-1, 1))})
SEASONS = {"day": 7, "week": 52, "month": 12}


def filled_history(series: pd.DataFrame) -> pd.DataFrame:
    """Rows up to the origin, with no gaps. Unknown and capped demand is carried forward, but not below sales."""
    history = series[series.t <= 0]
    known = history.demand.mask(history.capped)
    carried = known.groupby(history.item).ffill().groupby(history.item).bfill()
    return history.assign(demand=np.fmax(carried, history.demand).fillna(0))


def from_intervals(forecasts: pd.DataFrame, model: str) -> pd.DataFrame:
    """The quantiles in a frame of statsforecast's or mlforecast's central intervals."""
    lower = [f"{model}-lo-{width}" for width in reversed(INTERVALS)]
    upper = [f"{model}-hi-{width}" for width in INTERVALS]
    return forecasts[["item", "t", *lower, model, *upper]].set_axis(["item", "t", *LEVELS], axis="columns")


def at_critical_ratio(forecasts: pd.DataFrame) -> pd.DataFrame:
    quantiles = forecasts[LEVELS].to_numpy(float)
    position = np.interp(forecasts.critical_ratio, LEVELS, np.arange(len(LEVELS)))
    weights = np.maximum(0, 1 - np.abs(position[:, None] - np.arange(len(LEVELS))))
    return pd.DataFrame({"item": forecasts.item, "date": forecasts.date, "quantity": (quantiles * weights).sum(axis=1)})
