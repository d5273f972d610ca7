"""`csrl simulate`."""

from typing import Any

from csrl_duck.cli.options import DEFAULT_CONFIG, AsOf, ConfigFile, Scheduler, Settings, Workers, with_scheduler
from csrl_duck.cli.progress import Log, LogStyle, show_progress

Row = dict[str, Any]


def simulate(
    config_file: ConfigFile = DEFAULT_CONFIG,
    settings: Settings = None,
    as_of: AsOf = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    log: Log = LogStyle.auto,
) -> None:
    """Replay past ordering beside the best cover rule and your own, and show what each would have cost."""
    from csrl_duck.commands.simulate import run_simulation
    from csrl_duck.config import load_config

    with show_progress(log) as progress:
        config = load_config(config_file, with_scheduler(settings, scheduler))
        compared, curve = run_simulation(config, as_of.date() if as_of else None, workers, progress)
    print(summary(compared, curve))


def summary(compared: list[Row], curve: list[Row]) -> str:
    lines = [f"Simulation. Items: {compared[0]['items']:,}. Periods: {compared[0]['periods']:,}.", *_table(compared)]
    for rule in compared[1:]:
        saving, low, high = rule["saving"], rule["saving_low"], rule["saving_high"]
        share = f" ({abs(saving) / rule['cost']:.1%})" if rule["cost"] else ""
        line = f"{'Saved' if saving >= 0 else 'Lost'} {abs(saving):,.2f}{share} against {rule['policy']}."
        if low is not None:
            line += f" 95% interval of the saving: {low:,.2f} to {high:,.2f}."
            line += " It could be chance." if low < 0 < high else ""
        lines.append(line)
    lines.append(f"The cover is the one that was best in hindsight: {_setting(compared[1])}.")
    settings = [row | {"policy": f"{row['policy']} {_setting(row, '/')}"} for row in curve if row["setting"]]
    return "\n".join([*lines, "", "Stock against service, at other settings:", *_table(settings)])


def _setting(row: Row, then: str = ", and where a place supplies others ") -> str:
    upstream = row["upstream_setting"]
    return f"{row['setting']:g}" + (f"{then}{upstream:g}" if upstream not in (None, row["setting"]) else "")


def _table(rows: list[Row]) -> list[str]:
    line = "{policy:20}{cost:14,.2f}{fill_rate:11.1%}{mean_stock:14,.0f}{waste:12,.0f}"
    return [f"{'policy':20}{'cost':>14}{'fill rate':>11}{'mean stock':>14}{'waste':>12}", *map(line.format_map, rows)]
