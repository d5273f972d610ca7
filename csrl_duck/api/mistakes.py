"""DuckDB answers a mistyped argument with the macro's whole signature. Whoever has the SQL can say which it was."""

import re

from csrl_duck.api.arguments import refuse_unknown
from csrl_duck.api.registration import FUNCTIONS

_TOKENS = re.compile(
    r"""'[^']*' | "[^"]*" | --[^\n]* | /\*.*?\*/
    | (?P<function>\w*) \s* \( | (?P<close>\)) | (?P<argument>\w+) \s* (?::=|=>)""",
    re.VERBOSE | re.DOTALL,
)


def refuse_unknown_arguments(sql: str) -> None:
    """Raises InputError if a statement gives one of the table functions an argument that it does not have."""
    calls = [""]
    for token in _TOKENS.finditer(sql.lower()):
        if token["function"] is not None:
            calls.append(token["function"])
        elif token["close"]:
            calls = calls[:-1] or calls
        elif token["argument"] and calls[-1] in FUNCTIONS:
            refuse_unknown([token["argument"]], FUNCTIONS[calls[-1]].parameters)
