"""The interactive prompt."""

import sys
from pathlib import Path

import duckdb
from prompt_toolkit import PromptSession
from prompt_toolkit.history import FileHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent

from csrl_duck.errors import CsrlError
from csrl_duck.shell.session import Session

_QUIT = ("exit", "quit", ".exit", ".quit", "\\q")


def converse(session: Session) -> None:
    print("End a statement with ; and leave with Ctrl-D. `show all tables;` lists the tables.", file=sys.stderr)
    history = Path.home() / ".csrl_history"
    history.touch(mode=0o600)
    keys = KeyBindings()
    keys.add("enter")(_run_or_continue)
    lines: PromptSession[str] = PromptSession(
        history=FileHistory(history), multiline=True, key_bindings=keys, prompt_continuation="  ... "
    )
    while True:
        try:
            entry = lines.prompt("csrl* " if session.in_transaction else "csrl> ")
            if _is_quit(entry):
                return
            session.run(entry)
        except EOFError:
            return
        except KeyboardInterrupt:
            print("Interrupted.", file=sys.stderr)
        except CsrlError as error:
            print(f"error: {error}", file=sys.stderr)


def _run_or_continue(event: KeyPressEvent) -> None:
    entry = event.current_buffer
    if not entry.text.strip() or _is_quit(entry.text) or is_complete(entry.text):
        entry.validate_and_handle()
    else:
        entry.newline()


def _is_quit(entry: str) -> bool:
    return entry.strip().rstrip(";").lower() in _QUIT


def is_complete(entry: str) -> bool:
    """Whether it ends with a semicolon outside strings and comments: then a next word would come straight after."""
    plain = entry.encode("ascii", "replace").decode()  # Token positions count bytes.
    starts = [start for start, kind in duckdb.tokenize(f"{plain}\nx") if kind != duckdb.token_type.comment]
    return len(starts) > 1 and starts[-1] == len(plain) + 1 and plain[starts[-2]] == ";"
