"""Lets Ctrl-C stop work that DuckDB started, on whichever thread it did so."""

import signal
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from types import FrameType
from typing import Any, TypeVar

from csrl_duck.database.workspace import Workspace
from csrl_duck.progress import Progress

Result = TypeVar("Result")

_POLL_SECONDS = 0.1
_under_way: set[threading.Event] = set()


@dataclass(frozen=True)
class _Relay:
    """A signal handler that tells the work under way, and then does what its predecessor did."""

    previous: Callable[[int, FrameType | None], Any]

    def __call__(self, number: int, frame: FrameType | None) -> None:
        for stop in list(_under_way):
            stop.set()
        self.previous(number, frame)


def relay_ctrl_c() -> None:
    """Python tells only the main thread of a signal, and DuckDB then waits for a UDF on any other to finish."""
    handler = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is threading.main_thread() and callable(handler) and not isinstance(handler, _Relay):
        signal.signal(signal.SIGINT, _Relay(handler))


def in_workspace(
    task: Callable[[Workspace], Result], workers: int | None = None, progress: Progress | None = None
) -> Result:
    """Runs a task in a private workspace on its own thread, so that the caller never waits out a long kernel."""
    work, stop = Workspace(workers, progress), threading.Event()

    def run() -> Result:
        with work:
            return task(work)

    thread = ThreadPoolExecutor(1, thread_name_prefix="csrl")
    _under_way.add(stop)
    try:
        outcome = thread.submit(run)
        while not wait([outcome], _POLL_SECONDS).done:
            if stop.is_set():
                raise KeyboardInterrupt
        return outcome.result()
    finally:
        _under_way.discard(stop)
        if not work.cancelled.is_set():
            work.cancel()
        thread.shutdown(wait=False)
