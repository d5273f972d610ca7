"""Splits the items into batches, so that memory follows the batch and not the panel."""

from collections.abc import Iterator
from typing import NamedTuple

from csrl_duck.database.workspace import Workspace

PERIODS_PER_BATCH = 250_000


class Batch(NamedTuple):
    first: int
    last: int
    size: int


def batches(work: Workspace, step: str) -> Iterator[Batch]:
    """Ranges of item numbers, reported to the user as the progress of `step`."""
    ranges = [Batch(*row) for row in work.rows("features/batches", periods=PERIODS_PER_BATCH)]
    work.progress.step(step, sum(batch.size for batch in ranges))
    for batch in ranges:
        yield batch
        work.progress.advance(batch.size)
