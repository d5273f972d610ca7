"""The manual names every SQL function, macro and argument, and no others."""

import re

from csrl_duck.api.registration import FUNCTIONS
from csrl_duck.config.model import Model
from tests.api.shop import ROOT

PAGE = (ROOT / "docs/sql-functions.md").read_text(encoding="utf-8")
BLOCKS = ("csrl_boruta", "csrl_fit", "csrl_predict")


def table_under(heading):
    """The cells of the section's tables."""
    section = PAGE.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    return [line.split("|")[1:-1] for line in section.splitlines() if line.startswith("| `")]


def names(cell):
    return set(re.findall(r"`(\w+)`", cell))


def test_every_function_and_macro_has_a_row(db):
    found = db.sql("select function_name, parameters from duckdb_functions() where function_name ^@ 'csrl_'").fetchall()
    assert set(re.findall(r"^\| `(csrl_\w+)", PAGE, re.MULTILINE)) == {name for name, _ in found}
    for name, parameters in found:
        if name not in FUNCTIONS:
            positional = [parameter for parameter in parameters if parameter not in ("loss", "s", "t", "delta")]
            assert f"| `{name}({', '.join(positional)})` |" in PAGE


def test_the_forecasting_functions_arguments():
    documented = set().union(*(names(row[0]) for row in table_under("Arguments")))
    taken = {name for each, function in FUNCTIONS.items() if each not in BLOCKS for name in function.parameters[1:]}
    assert documented | Model.model_fields.keys() == taken
    for name in FUNCTIONS.keys() - BLOCKS:
        assert f"| `{name}` | `csrl.{FUNCTIONS[name].table_name}` |" in PAGE


def test_the_building_blocks_arguments():
    documented = {name.strip(" `"): names(arguments) for name, _, arguments in table_under("Building blocks")}
    assert documented == {name: set(FUNCTIONS[name].parameters[1:]) - {"item_col"} for name in BLOCKS}
