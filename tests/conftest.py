import os
import re
import runpy
import signal
import tempfile
from pathlib import Path

import pytest

# A shell starts background jobs with Ctrl-C ignored. The processes that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

WATCHED = Path(__file__).with_name("watched")


def pytest_configure(config):
    config.addinivalue_line("markers", "planted_fault(pattern): the test causes the faults that match, and no others")


@pytest.fixture(scope="session", autouse=True)
def fault_log():
    """One file, to which this process and all that it starts add each fault that a run got past."""
    with tempfile.NamedTemporaryFile("r", encoding="utf-8") as log, pytest.MonkeyPatch.context() as patch:
        Path(log.name).chmod(0o666)  # Some of those processes run under another account.
        patch.setenv("TEST_FAULT_LOG", log.name)
        patch.setenv("PYTHONPATH", str(WATCHED), prepend=os.pathsep)
        runpy.run_path(str(WATCHED / "sitecustomize.py"))
        yield log


@pytest.fixture(autouse=True)
def no_unplanted_fault(request, fault_log):
    """A run survives a fault with a worse forecast, which few assertions would notice."""
    yield
    logged, marker = fault_log.read(), request.node.get_closest_marker("planted_fault")
    faults = re.findall(r"^A fault in .*", logged, re.MULTILINE)
    if [fault for fault in faults if not (marker and re.search(marker.args[0], fault))]:
        pytest.fail(f"A fault that the test did not plant:\n{logged}", pytrace=False)
    if marker and not faults:
        pytest.fail("The planted fault never occurred.", pytrace=False)
