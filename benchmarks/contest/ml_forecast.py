"""mlforecast: one LightGBM for all items, on lags, rolling means, plans and attributes, with conformal intervals."""

import numpy as np
import pandas as pd
from lightgbm import LGBMRegressor
from mlforecast import MLForecast
from mlforecast.lag_transforms import ExponentiallyWeightedMean, RollingMean
from mlforecast.utils import PredictionIntervals

from benchmarks.contest.series import INTERVALS, LEVELS, filled_history, from_intervals

LAGS = {"day": [1, 2, 3, 7, 14, 21, 28], "week": [1, 2, 3, 4, 8, 52], "month": [1, 2, 3, 6, 12]}
WINDOWS = {"day": [7, 14, 28, 56], "week": [4, 13, 26], "month": [3, 6, 12]}
MOST_CALIBRATION_WINDOWS = 8


def forecast(series: pd.DataFrame, frequency: str) -> pd.DataFrame:
    horizon = int(series.t.max())
    lengths = 1 - series.groupby("item").t.transform("min")
    # As many windows as leave most of a usual history for training. Intervals need every item to span them all.
    windows = int(np.clip(lengths.quantile(0.25) // (3 * horizon), 2, MOST_CALIBRATION_WINDOWS))
    series = series[lengths > windows * horizon + 1]
    if series.empty:
        return pd.DataFrame(columns=["item", "t", *LEVELS], dtype=int)

    dates = pd.to_datetime(series.date).dt
    series = series.assign(weekday=dates.weekday, month=dates.month)
    attributes = list(series.filter(like="attribute_"))
    series = series.astype(dict.fromkeys(series[attributes].select_dtypes(exclude="number"), "category"))
    planned = [*series.filter(like="known_"), "holidays", "weekday", "month"]

    means = [RollingMean(window, min_samples=1) for window in WINDOWS[frequency]]
    # For demand, Tweedie loss gives cheaper forecasts than the default squared error.
    learner = LGBMRegressor(objective="tweedie", n_jobs=1, verbosity=-1)
    model = MLForecast(
        {"lightgbm": learner},
        freq=1,
        lags=LAGS[frequency],
        lag_transforms={1: [*means, ExponentiallyWeightedMean(0.1)]},
    )
    model.fit(
        filled_history(series)[["item", "t", "demand", *planned, *attributes]],
        id_col="item",
        time_col="t",
        target_col="demand",
        static_features=attributes,
        dropna=False,
        prediction_intervals=PredictionIntervals(n_windows=windows, h=horizon),
    )
    plans = series.loc[series.t > 0, ["item", "t", *planned]]
    return from_intervals(model.predict(horizon, level=INTERVALS, X_df=plans), "lightgbm")
