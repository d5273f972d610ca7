"""A fault in a part that a forecast can do without costs only that part."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from csrl_duck.errors import CsrlError
from csrl_duck.installation import refuse_broken_library

log = logging.getLogger("csrl_duck.faults")

FAULTS = "faults"
"""The field of a task's result that lists them."""


class Fault(NamedTuple):
    part: str
    reason: str
    items: tuple[int, ...] | None
    """Those that are forecast without the part. None is all of them."""


@contextmanager
def contained(part: str, items: Iterable[int] | None, faults: list[Fault]) -> Iterator[None]:
    """Adds the block's error to `faults` and goes on, unless it is one that the user must cure."""
    try:
        yield
    except (MemoryError, CsrlError):
        raise
    except Exception as error:
        refuse_broken_library(error)
        reason = " ".join(f"{type(error).__name__}: {error}".split())
        log.info("A fault in %s: %s", part, reason, exc_info=error)
        faults.append(Fault(part, reason, None if items is None else tuple(sorted(set(map(int, items))))))
