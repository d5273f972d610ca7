"""`csrl compare`."""

from typing import TYPE_CHECKING

from csrl_duck.cli.options import DEFAULT_CONFIG, AsOf, ConfigFile, Scheduler, Settings, Workers, with_scheduler
from csrl_duck.cli.progress import Log, LogStyle, show_progress

if TYPE_CHECKING:
    from csrl_duck.commands.compare import Comparison
    from csrl_duck.config import Config


def compare(
    config_file: ConfigFile = DEFAULT_CONFIG,
    settings: Settings = None,
    as_of: AsOf = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    log: Log = LogStyle.auto,
) -> None:
    """Repeat the paper's experiment on your data: feature sets, learners and losses, with paired t-tests."""
    from csrl_duck.commands.compare import run_compare
    from csrl_duck.config import load_config

    config = load_config(config_file, with_scheduler(settings, scheduler))
    with show_progress(log) as progress:
        comparison = run_compare(config, as_of.date() if as_of else None, workers, progress)
    parts = (_heading(comparison, config), _costs(comparison), _sizes(comparison), _tests(comparison))
    print("\n\n".join("\n".join(lines) for lines in parts if lines))


def _heading(comparison: "Comparison", config: "Config") -> list[str]:
    panel, items = comparison.panel, comparison.costs["items"][0].as_py()
    ahead = f"1 to {panel.horizon} {panel.frequency}s" if panel.horizon > 1 else f"one {panel.frequency}"
    model = config.compare.settings(config.model)
    effort = f", with {model.trees:,} trees and up to {model.rounds} rounds" if "boruta" in model.selector else ""
    lines = [
        f"Comparison of {items:,} items, {ahead} ahead, trained on the first {config.compare.train_share:.0%} of each",
        f"ADC and MDC are the mean and median over items of the {config.model.scoring} cost of a {panel.frequency}.",
        f"The primary selector is {model.selector}{effort}.",
    ]
    if config.compare.protocol == "paper":
        lines.insert(1, "Our reconstruction of the paper's protocol: raw demand, items of 50 periods or more.")
    return lines


def _costs(comparison: "Comparison") -> list[str]:
    line = "{learner:15}{loss:11}{method:17}{train_adc:14,.3f}{test_adc:14,.3f}{test_mdc:14,.3f}"
    return [
        f"{'learner':15}{'loss':11}{'feature set':17}{'training ADC':>14}{'test ADC':>14}{'test MDC':>14}",
        *(line.format(**row) for row in comparison.costs.to_pylist()),
    ]


def _sizes(comparison: "Comparison") -> list[str]:
    lines = [
        "Items by their number of features",
        f"{'feature set':17}" + "".join(f"{band:>8}" for band in comparison.sizes.column_names[1:]),
    ]
    for row in comparison.sizes.to_pylist():
        method, *counts, mean = row.values()
        lines.append(f"{method:17}{''.join(f'{count:8,}' for count in counts)}{mean:8.1f}")
    return lines


def _tests(comparison: "Comparison") -> list[str]:
    rows = [
        f"{row['learner']:15}{row['loss']:11}{row['method']:10}{row['baseline']:16}"
        f"{_figure(row['change'], '+.1%'):>8}{row['mean_saving']:13,.3f}{_figure(row['t_statistic'], '.2f'):>8}"
        f"{row['degrees_of_freedom']:7,}{_figure(row['p_value'], '.2g'):>9}"
        for row in comparison.tests.to_pylist()
    ]
    heading = [
        "One-sided paired t-tests that a feature set's test cost is the lower",
        f"{'learner':15}{'loss':11}{'set':10}{'against':16}{'change':>8}{'mean saving':>13}{'t':>8}{'df':>7}{'p':>9}",
    ]
    return heading + rows if rows else []


def _figure(value: float | None, style: str) -> str:
    return "-" if value is None else format(value, style)
