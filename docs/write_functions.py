"""The text of functions.md: the SQL functions, the macros and the Python API."""

import inspect
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
import pyarrow as pa

import csrl_duck
from csrl_duck.api.arguments import CONFIG_KEYS
from csrl_duck.api.blocks import Block
from csrl_duck.api.options import Options
from csrl_duck.api.registration import FUNCTIONS
from csrl_duck.api.table_functions import PipelineFunction
from csrl_duck.config import Config
from csrl_duck.config.model import Settings
from csrl_duck.cost import Cost
from csrl_duck.models.estimators import CostRegressor
from csrl_duck.selection.estimators import FeatureSelector
from docs.markdown import attribute_docstrings, code, fields_table, first_sentence, meaning, parts, table

_INTRO = """\
# Functions

For examples, see [SQL functions](sql-functions.md), [working in SQL](sql.md), [Python](python.md) and
[scikit-learn](scikit-learn.md).
"""
_MACROS = """
    select function_name, parameters, comment from duckdb_functions()
    where schema_name = 'csrl' or function_name ^@ 'csrl_' order by all
"""
_PIPELINE = {name: function for name, function in FUNCTIONS.items() if isinstance(function, PipelineFunction)}


def functions_page() -> Iterator[str]:
    yield _INTRO
    yield "## Forecasting functions\n"
    yield table(("Function", "Has the columns of", "Returns"), (_function(*each) for each in _PIPELINE.items()))
    yield "## Arguments\n\nThe sales come first. Every key of [`[model]`](config.md#model) is an argument too.\n"
    yield table(("Argument", "Config key", "Only for", "Meaning"), _arguments())
    yield "## Building blocks\n"
    for name, function in FUNCTIONS.items():
        if isinstance(function, Block):
            yield f"### `{name}`\n\n{inspect.getdoc(function.kind)}\n"
            yield fields_table("Argument", function.kind.model_fields)
    yield "## Macros\n\nThose that start with `csrl.` are stored with the results, and need no Python."
    yield "`loss`, `s`, `t` and `delta` are optional, as is every argument of the what-if macros.\n"
    yield table(("Macro", "Returns"), _macros())
    yield "## Python\n"
    for name in sorted(csrl_duck.__all__, key=lambda name: (name != "run", name[0].isupper(), name)):
        yield _python(getattr(csrl_duck, name), "csrl_duck")
    yield from (_python(kind, kind.__module__) for kind in (CostRegressor, FeatureSelector, Cost))


def _function(name: str, function: PipelineFunction) -> tuple[str, ...]:
    link = f"[`{function.table_name}`](tables.md#{function.table_name})"
    return code(name), link, first_sentence(function.table.comment)


def _arguments() -> Iterator[tuple[str, ...]]:
    own = attribute_docstrings(Options)
    for name in Options.__annotations__:
        if name not in Settings.model_fields:
            takers = [each for each, function in _PIPELINE.items() if name in function.parameters]
            only = "" if len(takers) == len(_PIPELINE) else code(*takers) or "Python"
            key = CONFIG_KEYS.get(name)
            yield code(name), code(key) if key else "", only, own.get(name) or _config_meaning(key)


def _config_meaning(path: str) -> str:
    section, key = path.split(".")
    kind = next(part for part in parts(Config.model_fields[section].annotation) if hasattr(part, "model_fields"))
    return meaning(path, kind.model_fields[key])


def _macros() -> Iterator[tuple[str, str]]:
    """Only a run stores the macros, so this makes the smallest one."""
    days = [date(2024, 1, 1) + timedelta(day) for day in range(30)]
    sales = {"source": pa.table({"day": days, "units": [1] * 30}), "item": [], "date": "day", "demand": "units"}
    with TemporaryDirectory() as folder:
        database = str(Path(folder) / "results.duckdb")
        config = {"database": database, "sales": sales}
        csrl_duck.run(config, horizon=1, service_level=0.5, method="recent_quantile", workers=1)
        with duckdb.connect(database, read_only=True) as db:
            csrl_duck.register(db)
            found = db.sql(_MACROS).fetchall()
    comments = {name: comment for name, _, comment in found}
    for name, parameters, _ in sorted(found, key=lambda macro: macro[0].startswith("csrl_")):
        if name not in FUNCTIONS:
            called = name if name.startswith("csrl_") else f"csrl.{name}"
            yield code(f"{called}({', '.join(parameters)})"), comments[name.removeprefix("csrl_")]


def _python(public: Any, module: str) -> str:
    text = f"### `{module}.{public.__name__}`\n\n"
    if public not in (csrl_duck.Results, csrl_duck.CsrlError, csrl_duck.InputError):  # Users do not make these.
        bare = [each.replace(annotation=each.empty) for each in inspect.signature(public).parameters.values()]
        text += code(f"{public.__name__}{inspect.Signature(bare)}") + "\n\n"
    return f"{text}{inspect.getdoc(public)}\n"
