"""Lints the SQL that a run of the demo renders from the templates."""

import subprocess
import sys
import tempfile
from pathlib import Path

from csrl_duck.commands.backtest import backtest
from csrl_duck.commands.run import forecast
from csrl_duck.config import load_config
from csrl_duck.engine.workspace import Workspace
from csrl_duck.pipeline.stage import read_inputs

ROOT = Path(__file__).resolve().parents[1]


def main() -> int:
    config = load_config(ROOT / "warehouse/demo/csrl.toml", ["backtest.origins=1"])
    with Workspace() as work, tempfile.TemporaryDirectory() as folder:
        inputs = read_inputs(work, config)
        forecast(inputs, config)
        backtest(inputs, config)
        for template, sql in work.rendered.items():
            (Path(folder) / f"{template.replace('/', '.')}.sql").write_text(f"{sql}\n", encoding="utf-8")
        sqlfluff = Path(sys.executable).with_name("sqlfluff")
        options = ["--config", str(ROOT / ".sqlfluff"), "--templater", "raw", "--processes", "2"]
        return subprocess.run([sqlfluff, "lint", *options, folder]).returncode


if __name__ == "__main__":
    sys.exit(main())
