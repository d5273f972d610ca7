"""The generated reference names every SQL function, macro and argument that a connection really has."""

import re

from csrl_duck.config.model import Settings
from tests.api.shop import ROOT

PAGE = (ROOT / "docs/functions.md").read_text(encoding="utf-8")


def test_every_function_and_argument_is_listed(db):
    found = db.sql("select function_name, parameters from duckdb_functions() where function_name ^@ 'csrl_'").fetchall()
    assert set(re.findall(r"^(?:\||###) `(csrl_\w+)[`(]", PAGE, re.MULTILINE)) == {name for name, _ in found}
    listed = {*re.findall(r"^\| `(\w+)`", PAGE, re.MULTILINE), *Settings.model_fields}
    for name, parameters in found:
        assert f"`{name}({', '.join(parameters)})`" in PAGE or set(parameters[1:]) <= listed, name
