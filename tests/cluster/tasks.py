"""Tasks that the workers import."""

import os
import signal

import numpy as np
from threadpoolctl import threadpool_info

from csrl_duck.errors import InputError


def blas_threads(_):
    np.ones((2, 2)) @ np.ones((2, 2))
    return {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}


def fail(_):
    raise InputError("a task's own words")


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
    """Does a task's work, but kills the worker with the given process id when it gets there."""

    def __init__(self, task, victim):
        self.task, self.victim = task, victim

    def __call__(self, partition):
        if os.getpid() == self.victim:
            os.kill(self.victim, signal.SIGKILL)
        return self.task(partition)
