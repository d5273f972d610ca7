"""`csrl backtest`."""

from typing import TYPE_CHECKING

from csrl_duck.cli.options import DEFAULT_CONFIG, AsOf, ConfigFile, Settings, Workers
from csrl_duck.cli.progress import Log, LogStyle, show_progress

if TYPE_CHECKING:
    from csrl_duck.pipeline.backtesting import Score


def backtest(
    config_file: ConfigFile = DEFAULT_CONFIG,
    settings: Settings = None,
    as_of: AsOf = None,
    workers: Workers = None,
    log: Log = LogStyle.auto,
) -> None:
    """Forecast from earlier origins, and show the money saved or lost against the recent-quantile rule."""
    from csrl_duck.config import load_config
    from csrl_duck.pipeline.backtesting import run_backtest

    with show_progress(log) as progress:
        scores = run_backtest(
            load_config(config_file, settings or ()), as_of.date() if as_of else None, workers, progress
        )
    print(summary(scores))


def summary(scores: list["Score"]) -> str:
    own, *others = scores
    lines = [
        f"Backtest of {own.items:,} items from {own.origins} origins",
        f"{'method':18}{'overstock':>14}{'shortage':>14}{'cost':>14}{'demand covered':>16}",
        *(
            f"{score.method:18}{score.overstock:14,.2f}{score.shortage:14,.2f}{score.cost:14,.2f}{score.covered:16.0%}"
            for score in scores
        ),
    ]
    for other in others:
        saved = other.cost - own.cost
        share = f" ({abs(saved) / other.cost:.1%})" if other.cost else ""
        lines.append(f"{'Saved' if saved >= 0 else 'Lost'} {abs(saved):,.2f}{share} against {other.method}.")
    return "\n".join(lines)
