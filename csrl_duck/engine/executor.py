"""Runs partition work on all cores. Threads suffice, since the kernels release the GIL."""

import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any

from threadpoolctl import LibController, OpenBLASController, ThreadpoolController

from csrl_duck.errors import InputError
from csrl_duck.installation import install_command
from csrl_duck.process import held
from csrl_duck.progress import Progress

if TYPE_CHECKING:
    from csrl_duck.engine.dask_executor import DaskExecutor


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Our own threads fill the cores, and BLAS adds up in another order on several."""
    with ExitStack() as stack:
        for blas in _blas_libraries(len(sys.modules)):
            per_thread = blas.internal_api == "mkl" or getattr(blas, "threading_layer", None) == "openmp"
            stack.enter_context(held(blas.filepath, 1, blas.get_num_threads, partial(_set_threads, blas), per_thread))
        yield


def _set_threads(blas: LibController, threads: int) -> None:
    blas.set_num_threads(threads)
    # threadpoolctl would otherwise ignore all other threads for as long as this one lives.
    OpenBLASController.clear_controlling_thread()


@lru_cache(maxsize=1)
def _blas_libraries(modules_imported: int) -> list[LibController]:
    """Looking for them is slow, and only an import can bring another."""
    return ThreadpoolController().select(user_api="blas").lib_controllers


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


def open_executor(
    workers: int, scheduler: str | None, cancelled: threading.Event, progress: Progress
) -> "ThreadExecutor | DaskExecutor":
    """This machine's cores, or the cluster of a Dask scheduler."""
    if not scheduler:
        return ThreadExecutor(workers, cancelled)
    try:
        from csrl_duck.engine.dask_executor import DaskExecutor
    except ModuleNotFoundError:
        raise InputError(f"scheduler: Dask is missing. Run: {install_command('dask')}") from None
    return DaskExecutor(scheduler, cancelled, progress)
