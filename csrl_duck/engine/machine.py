"""The cores and memory that a workspace may use."""

import os
from functools import cache
from typing import NamedTuple

import duckdb

_MB = 1_000_000
# Work tables spill to disk beyond this, which is what bounds a run's memory.
_TABLE_BYTES, _TABLE_BYTES_PER_WORKER = 1200 * _MB, 300 * _MB
# DuckDB's limit does not count the models, their arrays or Python, so those get the other half.
_TABLES_SHARE = 0.5
# What a batch needs on a cluster, with its models.
_BYTES_PER_WORKSPACE = 2000 * _MB
_DUCKDBS_DEFAULT_SHARE = 0.8


class Machine(NamedTuple):
    cores: int
    memory: int
    """In bytes."""

    @property
    def workers(self) -> int:
        """One for each core, as far as the memory goes."""
        affordable = int(_TABLES_SHARE * self.memory - _TABLE_BYTES) // _TABLE_BYTES_PER_WORKER
        return max(min(self.cores, affordable), 1)

    def shared_among(self, threads: int) -> int:
        """How many workspaces of one worker each it can hold at once, of so many that want to run."""
        return max(min(threads, self.cores, self.memory // _BYTES_PER_WORKSPACE), 1)

    def memory_limit(self, workers: int) -> int:
        return min(_TABLE_BYTES + _TABLE_BYTES_PER_WORKER * workers, int(_TABLES_SHARE * self.memory))


@cache
def this_machine() -> Machine:
    """DuckDB's defaults follow a container's quotas and Slurm's, but not the cores that the process is bound to."""
    with duckdb.connect() as db:
        [(threads, limit)] = db.execute(
            "select current_setting('threads'), parse_formatted_bytes(current_setting('memory_limit'))"
        ).fetchall()
    bound = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else threads
    return Machine(min(threads, bound), int(limit / _DUCKDBS_DEFAULT_SHARE))
