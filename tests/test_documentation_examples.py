"""Runs every SQL and Python block of the manual. Each page starts in its own copy of a small cut of the demo."""

import re
import shutil
import textwrap
from contextlib import chdir
from itertools import groupby

import duckdb
import pytest

import csrl_duck
from tests.api.shop import ROOT, cut_demo

BLOCK = re.compile(r"^ *```(sql|python) *\n(.*?)^ *```", re.MULTILINE | re.DOTALL)
PAGES = [
    page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))) if BLOCK.search(page.read_text("utf-8"))
]
SMALLER = """
[backtest]
origins = 1

[compare]
learners = "linear"
"""


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    cut_demo(folder, products=4)
    config = folder / "csrl.toml"
    config.write_text(config.read_text("utf-8") + SMALLER, "utf-8")
    csrl_duck.backtest(config, method="icpf", workers=1)
    csrl_duck.run(config, workers=1)
    return folder


def run_sql(page, blocks):
    """The database is held only from one Python block to the next, since those may run jobs on it."""
    with duckdb.connect("warehouse.duckdb") as db:
        csrl_duck.register(db)
        for block in blocks:
            try:
                for statement in db.extract_statements(block[2]):
                    db.execute(statement).fetchall()
            except duckdb.Error as error:
                pytest.fail(f"{page.name}, line {line_of(block)}: {error}", pytrace=False)


def line_of(block):
    return block.string.count("\n", 0, block.start(2)) + 1


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, demo, tmp_path):
    names = {"__name__": "__main__"}
    with chdir(shutil.copytree(demo, tmp_path / "csrl-demo")):
        for language, blocks in groupby(BLOCK.finditer(page.read_text("utf-8")), key=lambda block: block[1]):
            if language == "sql":
                run_sql(page, blocks)
                continue
            for block in blocks:
                exec(compile("\n" * (line_of(block) - 1) + textwrap.dedent(block[2]), str(page), "exec"), names)
