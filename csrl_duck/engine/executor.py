"""Runs partition work on all cores. Threads suffice, since the kernels release the GIL."""

import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from threadpoolctl import ThreadpoolController

from csrl_duck.errors import InputError

if TYPE_CHECKING:
    from csrl_duck.engine.dask_executor import DaskExecutor


def one_blas_thread() -> AbstractContextManager[object]:
    """Our own threads fill the cores, and BLAS adds up in another order on several."""
    return _libraries(len(sys.modules)).limit(limits=1, user_api="blas")


@lru_cache(maxsize=1)
def _libraries(modules_imported: int) -> ThreadpoolController:
    """Looking for them is slow, and only an import can bring another."""
    return ThreadpoolController()


class ThreadExecutor:
    def __init__(self, workers: int, cancelled: threading.Event) -> None:
        self._threads = ThreadPoolExecutor(workers, thread_name_prefix="csrl")
        self._cancelled = cancelled

    def map(self, task: Callable[[Any], Any], partitions: Sequence[Any]) -> list[Any]:
        """Each partition's result, in order. `task` is a module's function or a partial of one."""

        def run(partition: Any) -> Any:
            if self._cancelled.is_set():
                raise KeyboardInterrupt
            return task(partition)

        with one_blas_thread():
            return list(self._threads.map(run, partitions))

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)


def open_executor(workers: int, scheduler: str | None, cancelled: threading.Event) -> "ThreadExecutor | DaskExecutor":
    """This machine's cores, or the cluster of a Dask scheduler."""
    if not scheduler:
        return ThreadExecutor(workers, cancelled)
    try:
        from csrl_duck.engine.dask_executor import DaskExecutor
    except ModuleNotFoundError:
        raise InputError("scheduler: Dask is missing. Run: pip install 'csrl-duck[dask]'") from None
    return DaskExecutor(scheduler, cancelled)
