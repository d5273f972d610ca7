"""`csrl check`."""

from typing import TYPE_CHECKING

from csrl_duck.cli.options import DEFAULT_CONFIG, AsOf, ConfigFile, Force, Settings, Strict, with_strict
from csrl_duck.cli.progress import show_progress

if TYPE_CHECKING:
    from csrl_duck.commands.check import Checked

_STATES = {
    "selling": "selling",
    "new": "new",
    "stopped": "stopped",
    "ended": "ended",
    "only_zeros": "never sold",
    "supplying": "only supplying others",
    "unlisted": "not forecast",
}


def check(
    config_file: ConfigFile = DEFAULT_CONFIG,
    settings: Settings = None,
    as_of: AsOf = None,
    force: Force = False,
    strict: Strict = False,
) -> None:
    """Read and validate the data, and say what was found. Nothing is fitted or written."""
    from csrl_duck.commands import check as checking
    from csrl_duck.config import load_config

    with show_progress() as progress:
        config = load_config(config_file, with_strict(settings, strict))
        checked = checking.check(config, as_of.date() if as_of else None, progress, force=force)
    print(_describe(checked))


def _describe(checked: "Checked") -> str:
    panel, states = checked.panel, checked.states
    shares = ", ".join(f"{states[state]:,} {words}" for state, words in _STATES.items() if state in states)
    ahead = f"{panel.timeline.horizon} {panel.frequency}{'s' * (panel.timeline.horizon > 1)}"
    facts = {
        "Items": f"{sum(states.values()):,} by {' and '.join(key.name for key in panel.keys)}: {shares}",
        "Sales": f"{checked.rows:,} rows, {checked.first_date} to {checked.last_date}",
        "Forecast": f"{ahead} after {panel.origin}: {checked.first_forecast} to {checked.last_forecast}",
        "Known": ", ".join(field.name for field in panel.known),
        "Past": ", ".join(field.name for field in panel.past),
        "Attributes": ", ".join(field.name for field in panel.attributes),
    }
    lines = [f"{name:11} {fact}" for name, fact in facts.items() if fact]
    for found in checked.findings:
        lines += [
            "",
            f"{found.severity}: {found.finding}: {found.amount:,}",
            f"  {found.examples}",
            f"  {found.action}",
        ]
    warnings = sum(found.severity == "warning" for found in checked.findings)
    lines += ["", f"No errors, {warnings or 'no'} warning{'s' * (warnings != 1)}."]
    return "\n".join(lines)
