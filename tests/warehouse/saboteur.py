"""Runs `csrl run` in forks of one warm process, and harms each at the moment that a line of input names.

A moment is a phase and a share of its events (SQL statements, and files opened or renamed). With a delay, the signal
arrives inside a statement, or anywhere later on a busy machine. Each reply is the fork's exit code.
"""

import json
import logging
import os
import resource
import sys
import threading
from collections import Counter
from pathlib import Path

from csrl_duck.commands import run as job
from csrl_duck.config import load_config
from csrl_duck.errors import CsrlError
from csrl_duck.progress import Progress


class Watch(Progress, logging.Handler):
    phase, moment = "forecasting", None

    def __init__(self):
        super().__init__()
        self.seen = Counter()

    def step(self, name, total=None):
        self.phase = {"Storing results": "landing", "Publishing": "publishing"}.get(name, self.phase)

    def emit(self, *_):
        self.seen[self.phase] += 1
        if self.moment == (self.phase, self.seen[self.phase]):
            self.harm()

    def audit(self, event, arguments):
        if event in ("open", "os.rename") and str(arguments[0]).startswith(str(Path(sys.argv[1]).parent)):
            self.emit()


def victim(watch, config, phase, share, delay=0, signal=None, file_limit=None):
    timer = threading.Timer(delay, os.kill, (os.getpid(), signal))

    def harm():
        if delay:
            timer.start()
        elif signal:
            os.kill(os.getpid(), signal)
        else:
            resource.setrlimit(resource.RLIMIT_FSIZE, (file_limit, file_limit))

    watch.moment, watch.harm = (phase, 1 + int(share * watch.seen[phase])), harm
    watch.phase, watch.seen = "forecasting", Counter()
    try:
        job.run(config, workers=1, progress=watch)
        if delay:  # The signal is still on its way, or this run had fewer events than the first.
            os.kill(os.getpid(), signal)
    except KeyboardInterrupt:
        return 130
    except CsrlError as error:
        return 20 + error.exit_code
    return 0


def main():
    config, watch = load_config(Path(sys.argv[1]), sys.argv[2:]), Watch()
    logging.getLogger("csrl_duck.sql").setLevel(logging.DEBUG)
    logging.getLogger("csrl_duck.sql").addHandler(watch)
    sys.addaudithook(watch.audit)
    job.run(config, workers=1, progress=watch)
    print(0, flush=True)
    for line in sys.stdin:
        if not (child := os.fork()):
            os._exit(victim(watch, config, **json.loads(line)))
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)


if __name__ == "__main__":
    main()
