"""Compiles functions with numba, and keeps the result only for the source that it was made from."""

import hashlib
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])

_ROOT = Path(__file__).parents[1]
# Parsing the files would slow every start.
_IMPORTS = re.compile(r"^ *(?:from (csrl_duck[\w.]*) import (\([^)]*\)|.*)|import (csrl_duck[\w.]*))", re.MULTILINE)


def cached_njit(**options: Any) -> Callable[[Function], Function]:
    """`njit(cache=True)`, which itself watches only the function's own file.

    What it calls and the constants that it reads are compiled in, and may come from any file that it imports.
    Give `nogil` only to what takes over about 30 microseconds: handing the lock to another thread costs nearly that.
    """

    def compile_lazily(function: Function) -> Function:
        function.__qualname__ += f"_{_digest(function.__module__)}"  # Numba names its files by this.
        return cast(Function, njit(cache=True, **options)(function))

    return compile_lazily


def modules_behind(module: str) -> set[str]:
    """The module, and all of csrl's that it imports, however indirectly."""
    found, waiting = set(), [module]
    while waiting:
        if (name := waiting.pop()) not in found and (source := _source(name)):
            found.add(name)
            for package, names, imported in _IMPORTS.findall(source):
                waiting += [imported or package, *(f"{package}.{each}" for each in re.findall(r"\w+", names))]
    return found


@cache
def _digest(module: str) -> str:
    return hashlib.sha256("".join(map(_source, sorted(modules_behind(module)))).encode()).hexdigest()[:12]


@cache
def _source(name: str) -> str:
    """Empty for a name that is not a module."""
    path = _ROOT.joinpath(*name.split("."))
    files = (path.with_suffix(".py"), path / "__init__.py")
    return next((file.read_text(encoding="utf-8") for file in files if file.is_file()), "")
