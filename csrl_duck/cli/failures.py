"""Failures of the system around csrl, which are no bugs and need no traceback."""

from collections.abc import Iterator
from contextlib import contextmanager

from csrl_duck.errors import CsrlError, one_line


@contextmanager
def system_faults() -> Iterator[None]:
    try:
        yield
    except CsrlError:
        raise
    except Exception as error:
        import duckdb  # Slow to load.

        # After a write has failed, DuckDB may report the commit, or a database that it has given up on.
        storage = (duckdb.IOException, duckdb.TransactionException, duckdb.FatalException, duckdb.OutOfMemoryException)
        if isinstance(error, (OSError, *storage)):
            raise CsrlError(one_line(error)) from error
        raise
