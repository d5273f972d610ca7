"""Settings of the whole process, which csrl's calls borrow from their host and may overlap in."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

_lock = threading.Lock()
_holders: Counter[str] = Counter()
_of_host: dict[str, Any] = {}


@contextmanager
def held(
    name: str, value: Any, read: Callable[[], Any], write: Callable[[Any], object], per_thread: bool = False
) -> Iterator[None]:
    """Gives a setting a value. The first block to begin notes the host's, and the last to end puts that back.

    One that takes effect `per_thread` is put back by every block.
    """
    with _lock:
        _of_host.setdefault(name, read())
        write(value)
        _holders[name] += 1
    try:
        yield
    finally:
        with _lock:
            _holders[name] -= 1
            if not _holders[name]:
                write(_of_host.pop(name))
            elif per_thread:
                write(_of_host[name])
