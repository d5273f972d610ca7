"""Times one `csrl run` in a process of its own."""

import json
import os
import subprocess
import sys
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

CSRL = Path(sys.executable).with_name("csrl")


@dataclass(frozen=True)
class Timing:
    cpu: float
    wall: float
    gibibytes: float
    steps: Counter[str]
    """Wall-clock milliseconds."""

    def __str__(self) -> str:
        return f"{self.cpu:7.1f} CPU s {self.wall:7.1f} s {self.gibibytes:5.2f} GiB"

    @property
    def shares(self) -> str:
        return ", ".join(f"{step} {part / self.steps.total():.0%}" for step, part in self.steps.most_common(8))


def timed_run(config: Path, database: Path, *options: str, csrl: Path = CSRL) -> Timing:
    """csrl is one process, so that process's peak memory is the whole run's."""
    command = [str(csrl), "run", str(config), "--log", "json", *options]
    command += ["--set", f"database={database}", "--set", "publish={}"]
    steps: Counter[str] = Counter()
    began = since = time.perf_counter()
    step, record = "Starting", {}
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    for line in process.stderr or ():
        record, now = json.loads(line), time.perf_counter()
        steps[step] += round(1000 * (now - since))
        step, since = record["step"] or step, now
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"csrl run failed: {record.get('message')}")
    steps[step] += round(1000 * (time.perf_counter() - since))
    return Timing(usage.ru_utime + usage.ru_stime, time.perf_counter() - began, usage.ru_maxrss / 2**20, steps)
