"""Python runs this at the start of every process that a test starts: see `no_unplanted_fault` in conftest.py."""

import logging
import os

faults = logging.getLogger("csrl_duck.faults")
faults.addHandler(logging.FileHandler(os.environ["TEST_FAULT_LOG"], encoding="utf-8", delay=True))
faults.setLevel(logging.INFO)
faults.propagate = False
