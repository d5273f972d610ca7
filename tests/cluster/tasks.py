"""Tasks that the workers import."""

import os
import signal
import time
from contextlib import suppress

import numpy as np
from distributed import get_worker
from threadpoolctl import threadpool_info

from csrl_duck.engine.dask_executor import share_of_worker
from csrl_duck.errors import InputError


def blas_threads(_):
    np.ones((2, 2)) @ np.ones((2, 2))
    return {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}


def fail(_):
    raise InputError("a task's own words")


def wait_for(file):
    while not file.exists():
        time.sleep(0.05)


class Heavy:
    """Counts how often it is sent."""

    sent = 0

    def __init__(self):
        self.weights = np.arange(500_000)

    def __getstate__(self):
        Heavy.sent += 1
        return self.__dict__

    def __call__(self, partition):
        return self.weights[partition]


class Fatal:
    """Does a task's work, but kills the first worker to get there, which leaves `marker` behind."""

    def __init__(self, task, marker):
        self.task, self.marker = task, marker

    def __call__(self, partition):
        with suppress(FileExistsError):
            self.marker.touch(exist_ok=False)
            os.kill(os.getpid(), signal.SIGKILL)
        return self.task(partition)


_running = []


def room(_):
    """How many batches run at once, and the cores and memory of this one."""
    _running.append(None)
    time.sleep(0.05)
    at_once = len(_running)
    _running.pop()
    return at_once, *share_of_worker()


def pause_above(share, dask_worker):
    dask_worker.memory_manager.memory_pause_fraction = share


def pause_own_worker(_):
    pause_above(0.001, worker := get_worker())
    while worker.status.name != "paused":
        time.sleep(0.05)
