"""Connections to PostgreSQL, for reading and for publishing. A password comes only from libpq's environment."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from csrl_duck.config.source import postgres_url
from csrl_duck.errors import BusyError, CsrlError, InputError
from csrl_duck.installation import install_command

if TYPE_CHECKING:
    from adbc_driver_manager.dbapi import Connection

_CONNECT_SECONDS = 30
# Errors by the start of their SQLSTATE. Busy: a deadlock or a conflict, a lock's timeout, a statement's timeout.
_BUSY = ("40", "55P03", "55006", "57014")
# No fault of the query's: the connection, the server's resources, a shutdown, the server's disk, a bug in it.
_SERVER_FAULTS = ("08", "53", "57", "58", "XX")
# A refused connection has no SQLSTATE, only words.
_BUSY_WORDS = ("too many clients", "too many connections", "connection slots are reserved", "the database system is")
# PostgreSQL's name for each type that is sent. The driver does not check that they agree, and would store rubbish.
POSTGRES_TYPES = {
    "BIGINT": "bigint",
    "BLOB": "bytea",
    "BOOLEAN": "boolean",
    "DATE": "date",
    "DOUBLE": "double precision",
    "DOUBLE[]": "double precision[]",
    "VARCHAR[]": "text[]",
    "INTEGER": "integer",
    "TIMESTAMP": "timestamp without time zone",
    "VARCHAR": "text",
}


@contextmanager
def connect(url: str) -> Iterator["Connection"]:
    """An ADBC connection in a transaction, which is rolled back unless the caller commits."""
    postgres_url(url)
    try:
        from adbc_driver_postgresql import dbapi
    except ImportError:
        raise InputError(f"PostgreSQL needs a driver. Run: {install_command('postgres')}") from None
    # The driver takes all text for UTF-8, and by default the server speaks its database's encoding.
    options = "client_encoding=UTF8"
    # Without a limit, a server that never answers would hang a scheduled job.
    options += "" if "connect_timeout=" in url else f"&connect_timeout={_CONNECT_SECONDS}"
    try:
        connection = dbapi.connect(f"{url}{'&' if '?' in url else '?'}{options}")
    except dbapi.Error as error:
        cure = " The password is taken from PGPASSWORD or ~/.pgpass." if "password" in str(error) else ""
        kind = BusyError if any(words in str(error) for words in _BUSY_WORDS) else CsrlError
        raise kind(f"Cannot connect to {url}: {reason(error)}{cure}") from None
    with connection:
        yield connection


def run_script(cursor: Any, statements: str) -> None:
    # `execute` takes only one statement, and `executescript` would commit first.
    cursor.adbc_statement.set_sql_query(statements)
    cursor.adbc_statement.execute_update()


def failure(error: Exception, lead: str, otherwise: type[CsrlError]) -> CsrlError:
    """The driver's error as one whose exit code tells whether a retry can help."""
    state = getattr(error, "sqlstate", None) or ""
    if state.startswith(_BUSY):
        return BusyError(f"{lead}: {reason(error)} The server is busy; try again later.")
    kind = CsrlError if not state or state.startswith(_SERVER_FAULTS) else otherwise
    return kind(f"{lead}: {reason(error)}")


def reason(error: Exception) -> str:
    """What the server or libpq said, on one line and without the driver's prefixes."""
    said = str(error).split("Query was:")[0].rpartition("ERROR:")[2].rpartition("Failed to connect:")[2]
    return " ".join(said.split("\nLINE ")[0].split("\nCONTEXT: ")[0].split(". SQLSTATE:")[0].split()).rstrip(".") + "."
