"""Runs batches and partitions on a Dask cluster. Rows travel with the tasks, so workers need no shared disk."""

import pickle
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import cache
from importlib.metadata import distributions
from typing import Any

import dask
from distributed import Client, Future, KilledWorker
from threadpoolctl import threadpool_limits

from csrl_duck.errors import CsrlError, InputError

_CONNECT_SECONDS = 5
_SECONDS_WITHOUT_WORKERS = 60
_POLL_SECONDS = 0.5
_BATCH_BYTES = 4_000_000
# For each thread of the cluster: enough batches to even out the load, and one queued behind the one in hand.
_BATCHES_PER_THREAD, _IN_FLIGHT_PER_THREAD = 4, 2
# Another version of any of these could change the results, or fail to read a task.
_PACKAGES = (
    *("csrl-duck", "distributed", "duckdb", "pyarrow", "numpy", "scipy", "numba", "llvmlite", "safetensors"),
    *("scikit-learn", "boruta", "lightgbm", "xgboost"),
)

Task = Callable[[Any], Any]


class DaskExecutor:
    """Gives the same results as `ThreadExecutor`, from the same tasks."""

    def __init__(self, address: str, cancelled: threading.Event) -> None:
        self._name, self._cancelled = f"scheduler {address}", cancelled
        self._sent: tuple[Task, Future] | None = None
        try:
            self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except ValueError as error:
            raise InputError(f"{self._name}: {error}. Write an address such as tcp://HOST:8786.") from None
        except OSError:
            raise CsrlError(
                f"{self._name} does not answer. Check the address, and that `dask scheduler` runs."
            ) from None
        try:
            with self._cluster_errors():
                self._threads()
                self._check_workers()
        except BaseException:
            self.close()
            raise

    def map(self, task: Task, partitions: Sequence[Any]) -> list[Any]:
        """Each partition's result, in order. `task` is a module's function or a partial of one."""
        with self._cluster_errors():
            most = max(1, len(partitions) // (_BATCHES_PER_THREAD * self._threads()))
        return list(self.stream(task, partitions, most))

    def stream(self, task: Task, partitions: Iterable[Any], most: int = 1) -> Iterator[Any]:
        """The same, taking and giving only a few at a time. At `most` so many travel together."""
        in_flight: deque[Future] = deque()
        with self._cluster_errors():
            threads, sent = self._threads(), self._send(task)
        for batch in _batches(partitions, most):
            if len(in_flight) >= _IN_FLIGHT_PER_THREAD * threads:
                yield from self._result(in_flight.popleft())
            in_flight.append(self._submit(run_batch, sent, batch))
        while in_flight:
            yield from self._result(in_flight.popleft())

    def close(self) -> None:
        self._client.close()

    def _send(self, task: Task) -> Future:
        """A task may hold whole models, so it is sent once and all its batches refer to it."""
        if self._sent is None or self._sent[0] is not task:
            packed = pickle.dumps((installed_versions(), pickle.dumps(task)))
            self._sent = task, self._submit(load_task, packed)
        return self._sent[1]

    def _submit(self, function: Callable[..., Any], *arguments: Any) -> Future:
        # Dask advises scattering large arguments, but only those in the graph outlive the loss of a worker.
        with self._cluster_errors(), dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}):
            return self._client.submit(function, *arguments, pure=False)

    def _result(self, future: Future) -> list[Any]:
        with self._cluster_errors():
            while not future.done():
                self._threads()
                with suppress(TimeoutError):
                    future.exception(timeout=_POLL_SECONDS)
            return pickle.loads(future.result())

    def _threads(self) -> int:
        """The cluster's threads. If it has none, workers get some time to start or come back."""
        deadline = time.monotonic() + _SECONDS_WITHOUT_WORKERS
        while not self._cancelled.is_set():
            if threads := sum(self._client.nthreads().values()):
                return threads
            if time.monotonic() > deadline:
                raise CsrlError(f"{self._name} has no workers. Start some with `dask worker`, and run again.")
            self._cancelled.wait(_POLL_SECONDS)
        raise KeyboardInterrupt

    def _check_workers(self) -> None:
        try:
            workers = self._client.run(installed_versions)
        except ImportError as error:
            raise CsrlError(
                f"{self._name}: a worker lacks a package: {error}. "
                "Install csrl-duck there as it is here, with its extra `dask`."
            ) from None
        for worker, versions in workers.items():
            _require_same(installed_versions(), versions, f"worker {worker}")

    @contextmanager
    def _cluster_errors(self) -> Iterator[None]:
        try:
            yield
        except KilledWorker:
            raise CsrlError(f"{self._name}: workers kept dying on one batch. Give them more memory.") from None
        except Exception as error:
            # A client that has given up reconnecting closes itself, and then fails with errors of any kind.
            if self._client.status == "running" and not isinstance(error, OSError | CancelledError):
                raise
            raise CsrlError(f"{self._name} was lost, so no results were stored. Run again.") from error


@cache
def installed_versions() -> dict[str, str]:
    found: dict[str, str] = {}
    for package in distributions():  # In the order of sys.path, so the first of a name is the one that is imported.
        name = (package.name or "").lower().replace("_", "-").removesuffix("-cpu")  # xgboost-cpu is XGBoost too.
        found.setdefault(name, package.version)
    return {"Python": "{}.{}".format(*sys.version_info), **{name: found.get(name, "missing") for name in _PACKAGES}}


def load_task(packed: bytes) -> tuple[dict[str, str], Task]:
    """Runs on a worker, as does `run_batch`. Both check its versions, since it may have joined late."""
    versions, task = pickle.loads(packed)
    _require_same(versions, installed_versions(), "a worker")
    return versions, pickle.loads(task)


def run_batch(loaded: tuple[dict[str, str], Task], batch: bytes) -> bytes:
    versions, task = loaded
    _require_same(versions, installed_versions(), "a worker")
    # BLAS adds up in another order on several threads. Lifting the limit afterwards would race with other batches.
    threadpool_limits(1, user_api="blas")
    return pickle.dumps([task(pickle.loads(partition)) for partition in pickle.loads(batch)])


def _batches(partitions: Iterable[Any], most: int) -> Iterator[bytes]:
    """Pickled here, so that their size is known and Dask does not search them for futures."""
    batch: list[bytes] = []
    size = 0
    for partition in partitions:
        batch.append(pickle.dumps(partition))
        size += len(batch[-1])
        if len(batch) == most or size >= _BATCH_BYTES:
            yield pickle.dumps(batch)
            batch, size = [], 0
    if batch:
        yield pickle.dumps(batch)


def _require_same(wanted: dict[str, str], found: dict[str, str], worker: str) -> None:
    differing = [f"{name} {found.get(name)}, not {own}" for name, own in wanted.items() if found.get(name) != own]
    if differing:
        raise CsrlError(f"scheduler: {worker} has {'; '.join(differing)}. Install the same versions on every machine.")
