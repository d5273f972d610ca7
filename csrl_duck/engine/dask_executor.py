"""Runs batches and partitions on a Dask cluster. Rows travel with the tasks, so workers need no shared disk."""

import pickle
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import cache, partial
from importlib.metadata import distributions
from typing import Any

import dask
from distributed import Client, Future, KilledWorker, Security, get_worker

from csrl_duck.engine.executor import one_blas_thread
from csrl_duck.engine.machine import Machine, this_machine
from csrl_duck.errors import CsrlError, InputError
from csrl_duck.process import held
from csrl_duck.progress import Progress

_CONNECT_SECONDS = 5
_SECONDS_WITHOUT_WORKERS = 60
# A healthy scheduler answers at once, and a healthy worker reports to it every few seconds.
_SILENT_SECONDS = 60
_POLL_SECONDS = 0.5
_BATCH_BYTES = 4_000_000
# For each thread of the cluster: enough batches to even out the load, and one queued behind the one in hand.
_BATCHES_PER_THREAD, _IN_FLIGHT_PER_THREAD = 4, 2
# Another version of any of these could change the results, or fail to read a task.
_PACKAGES = (
    *("csrl-duck", "distributed", "duckdb", "pyarrow", "numpy", "scipy", "numba", "llvmlite", "safetensors"),
    *("scikit-learn", "boruta", "lightgbm", "xgboost", "onnxruntime"),
)

# Dask advises scattering large arguments, but only those in the graph outlive the loss of a worker.
_GRAPH_WARNING = "distributed.admin.large-graph-warning-threshold"

_TURNS: dict[str, threading.Semaphore] = {}
"""By worker, since several may share a process."""

Task = Callable[[Any], Any]


class DaskExecutor:
    """Gives the same results as `ThreadExecutor`, from the same tasks."""

    def __init__(self, address: str, cancelled: threading.Event, progress: Progress | None = None) -> None:
        self._name, self._cancelled = f"scheduler {address}", cancelled
        self._progress = progress or Progress()
        self._heard: dict[str, tuple[float, float]] = {}
        """For each worker, its last report by the scheduler's clock, and when that was first seen by ours."""
        self._sent: tuple[Task, Future] | None = None
        self._client = _connect(address)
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
        read, write = partial(dask.config.get, _GRAPH_WARNING), lambda size: dask.config.set({_GRAPH_WARNING: size})
        with self._cluster_errors(), held(_GRAPH_WARNING, "1TB", read, write):
            return self._client.submit(function, *arguments, pure=False)

    def _result(self, future: Future) -> list[Any]:
        with self._cluster_errors():
            while not future.done():
                self._threads(future)
                with suppress(TimeoutError):
                    future.exception(timeout=_POLL_SECONDS)
            return pickle.loads(future.result())

    def _threads(self, awaited: Future | None = None) -> int:
        """The threads that can take work. If none can, or `awaited` is stuck, the workers get some time to recover."""
        deadline, told = time.monotonic() + _SECONDS_WITHOUT_WORKERS, ""
        while not self._cancelled.is_set():
            workers = self._ask(self._client.scheduler.identity)["workers"]
            troubles = self._troubles(workers)
            if len(troubles) < len(workers):
                troubles = self._holding_up(troubles) if troubles and awaited and not awaited.done() else {}
                if not troubles:
                    return sum(worker["nthreads"] for worker in workers.values())
            why, cure = min(troubles.values(), default=(" has no workers", "Start some with `dask worker`"))
            if time.monotonic() > deadline:
                raise CsrlError(f"{self._name}{why}. {cure}, and run again.")
            if why != told:
                self._progress.warn(f"{self._name}{why}. Waiting up to {_SECONDS_WITHOUT_WORKERS} seconds.")
                told = why
            self._cancelled.wait(_POLL_SECONDS)
        raise KeyboardInterrupt

    def _troubles(self, workers: dict[str, Any]) -> dict[str, tuple[str, str]]:
        """For each worker that does no work, why and the cure. A paused one still finishes what it has begun."""
        now, found = time.monotonic(), {}
        for address, worker in workers.items():
            if self._heard.get(address, (None, now))[0] != worker["last_seen"]:
                self._heard[address] = worker["last_seen"], now
            if now - self._heard[address][1] > _SILENT_SECONDS:
                found[address] = f": worker {address} has gone silent", "Restart it"
            elif worker["status"] == "paused" and not worker["metrics"].get("task_counts", {}).get("executing"):
                found[address] = f": worker {address} is paused, as it is short of memory", "Raise its --memory-limit"
        return found

    def _holding_up(self, troubles: dict[str, tuple[str, str]]) -> dict[str, tuple[str, str]]:
        """Those of workers that have been given our tasks, which the scheduler has not moved to others."""
        tasks = self._ask(self._client.scheduler.processing)
        ours = set(self._client.futures)
        return {address: trouble for address, trouble in troubles.items() if ours & set(tasks.get(address, ()))}

    def _ask(self, question: Callable[..., Any], *arguments: Any) -> Any:
        """The client's own methods would wait for ever for a process that hangs."""
        return self._client.sync(question, *arguments, callback_timeout=_SILENT_SECONDS)

    def _check_workers(self) -> None:
        try:
            workers = self._client.run(installed_versions, callback_timeout=_SILENT_SECONDS)
        except TimeoutError:
            raise CsrlError(f"{self._name}: a worker has gone silent. Restart it, and run again.") from None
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


def _connect(address: str) -> Client:
    """For TLS, Dask reads the certificates' names from its own configuration."""
    name, secure = f"scheduler {address}", address.startswith("tls://")
    tls_cure = (
        "Set DASK_DISTRIBUTED__COMM__TLS__CA_FILE, DASK_DISTRIBUTED__COMM__TLS__CLIENT__CERT and "
        "DASK_DISTRIBUTED__COMM__TLS__CLIENT__KEY to the cluster's files."
    )
    try:
        if secure and not Security().get_connection_args("client")["ssl_context"]:
            raise InputError(f"{name} needs certificates. {tls_cure}")
    except OSError as error:
        raise InputError(f"{name}: a certificate cannot be read: {error}. {tls_cure}") from None
    try:
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except ValueError as error:
        raise InputError(f"{name}: {error}. Write an address such as tls://HOST:8786.") from None
    except RuntimeError as error:  # Dask's own setting forbids an address without TLS.
        raise InputError(f"{name}: {error}.") from None
    except OSError:
        also = ", and that one authority signed its certificate and yours" * secure
        raise CsrlError(f"{name} does not answer. Check the address, and that `dask scheduler` runs{also}.") from None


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
    with _turns(get_worker().address), one_blas_thread():
        return pickle.dumps([task(pickle.loads(partition)) for partition in pickle.loads(batch)])


def share_of_worker() -> Machine:
    """What one batch may use of the worker that it runs on."""
    machine, at_once = _worker_machine()
    return Machine(1, machine.memory // at_once)


def _worker_machine() -> tuple[Machine, int]:
    """With the number of batches that it has room for."""
    worker, (cores, memory) = get_worker(), this_machine()
    machine = Machine(cores, min(memory, worker.memory_manager.memory_limit or memory))
    return machine, machine.shared_among(worker.state.nthreads)


def _turns(worker: str) -> threading.Semaphore:
    return _TURNS.setdefault(worker, threading.Semaphore(_worker_machine()[1]))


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
