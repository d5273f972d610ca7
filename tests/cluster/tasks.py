"""Tasks that the workers import."""

import os
import signal
import time
from contextlib import suppress

import numpy as np
from threadpoolctl import threadpool_info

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
