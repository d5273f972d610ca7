"""Runs the examples of docs/sql.md on the demo's data."""

import re
import shutil
from pathlib import Path

import duckdb

from tests.shell.project import csrl, run

ROOT = Path(__file__).parents[2]


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs/sql.md").read_text(encoding="utf-8"), re.DOTALL)


def test_the_examples_run_on_the_demo(tmp_path):
    demo = shutil.copytree(ROOT / "warehouse/demo", tmp_path / "demo", ignore=shutil.ignore_patterns("*.duckdb"))
    config = demo / "csrl.toml"
    config.write_text("\n".join([config.read_text(encoding="utf-8"), *blocks("toml")]), encoding="utf-8")
    run(demo)
    with duckdb.connect(demo / "bi.duckdb", read_only=True) as db:
        answers = [db.execute(each).fetchall() for sql in blocks("sql") for each in db.extract_statements(sql)]
    assert len(answers) == 4 and all(rows and None not in rows[0] for rows in answers)
    assert csrl(demo, "sql", "from csrl.checks where finding like '%custom%'", "--format", "json").out == "[]\n"
