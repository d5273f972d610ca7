"""statsforecast's AutoETS, item by item. It takes no covariates."""

import pandas as pd
from statsforecast import StatsForecast
from statsforecast.models import AutoETS, HistoricAverage

from benchmarks.contest.series import INTERVALS, SEASONS, filled_history, from_intervals


def forecast(series: pd.DataFrame, frequency: str) -> pd.DataFrame:
    models = StatsForecast([AutoETS(season_length=SEASONS[frequency])], freq=1, fallback_model=HistoricAverage())
    history = filled_history(series)[["item", "t", "demand"]]
    forecasts = models.forecast(
        df=history, h=int(series.t.max()), level=INTERVALS, id_col="item", time_col="t", target_col="demand"
    )
    return from_intervals(forecasts, "AutoETS")
