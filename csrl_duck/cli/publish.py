"""`csrl publish`."""

from csrl_duck.cli.options import DEFAULT_CONFIG, ConfigFile, Settings
from csrl_duck.cli.progress import Log, LogStyle, show_progress


def publish(config_file: ConfigFile = DEFAULT_CONFIG, settings: Settings = None, log: Log = LogStyle.auto) -> None:
    """Publish the stored results again, without refitting."""
    from csrl_duck.commands.job import republish
    from csrl_duck.config import load_config

    with show_progress(log) as progress:
        republish(load_config(config_file, settings or ()), progress)
