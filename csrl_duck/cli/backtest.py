"""`csrl backtest`."""

from typing import TYPE_CHECKING

from csrl_duck.cli.options import DEFAULT_CONFIG, AsOf, ConfigFile, Scheduler, Settings, Workers, with_scheduler
from csrl_duck.cli.progress import Log, LogStyle, show_progress

if TYPE_CHECKING:
    from csrl_duck.commands.backtest import Saving


def backtest(
    config_file: ConfigFile = DEFAULT_CONFIG,
    settings: Settings = None,
    as_of: AsOf = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    log: Log = LogStyle.auto,
) -> None:
    """Forecast from earlier origins, and show the money saved or lost against the recent-quantile rule and your own."""
    from csrl_duck.commands.backtest import run_backtest
    from csrl_duck.config import load_config

    with show_progress(log) as progress:
        savings = run_backtest(
            load_config(config_file, with_scheduler(settings, scheduler)),
            as_of.date() if as_of else None,
            workers,
            progress,
        )
    print(summary(savings))


def summary(savings: list["Saving"]) -> str:
    return "\n\n".join(map(_comparison, savings))


def _comparison(found: "Saving") -> str:
    sides = {
        found.method: (found.overstock_cost, found.shortage_cost, found.covered),
        found.rival: (found.rival_overstock_cost, found.rival_shortage_cost, found.rival_covered),
    }
    lines = [
        f"Backtest. Items: {found.items:,}. Origins: {found.origins}. Forecasts scored: {found.periods:,}.",
        f"{'method':18}{'overstock':>14}{'shortage':>14}{'cost':>14}{'periods covered':>17}",
        *(
            f"{name:18}{over:14,.2f}{short:14,.2f}{over + short:14,.2f}{covered:17.0%}"
            for name, (over, short, covered) in sides.items()
        ),
    ]
    if found.rival != found.method:
        rival_cost = found.rival_overstock_cost + found.rival_shortage_cost
        share = f" ({abs(found.saving) / rival_cost:.1%})" if rival_cost else ""
        verb = "Saved" if found.saving >= 0 else "Lost"
        lines.append(f"{verb} {abs(found.saving):,.2f}{share} against {found.rival}.")
        if found.saving_low is not None and found.saving_high is not None:
            doubt = " It could be chance." if found.saving and found.saving_low < 0 < found.saving_high else ""
            lines.append(f"95% interval of the saving: {found.saving_low:,.2f} to {found.saving_high:,.2f}.{doubt}")
    return "\n".join(lines)
