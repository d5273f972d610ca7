"""What to tell a user whose install lacks something."""

import json
import re
import shlex
from importlib.metadata import distributions
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from csrl_duck.errors import CsrlError

_NAME = "csrl-duck"
_OPENMP_CURES = {
    "libgomp": "`apt-get install libgomp1`, or `dnf install libgomp`",
    "libomp": "`brew install libomp`",
}
_LOADERS_WORDS = ("cannot open shared object file", "Library not loaded")


def refuse_broken_library(error: Exception) -> None:
    """Raises if the error is a library's failure to load. Going on without it would make every run worse."""
    # The type says nothing: LightGBM raises OSError for it, scikit-learn ImportError and XGBoost its own.
    for library, cure in _OPENMP_CURES.items():
        # XGBoost's message lists the libraries of every system before the loader's own words.
        if library in str(error).rpartition("Error message(s):")[2]:
            raise CsrlError(f"The OpenMP library {library} cannot be loaded. Install it with {cure}.") from error
    if isinstance(error, ImportError) or any(words in str(error) for words in _LOADERS_WORDS):
        raise CsrlError(f"A library cannot be loaded: {error}. Install it, or install csrl again.") from error


def install_command(extra: str) -> str:
    """Adds an extra from wherever csrl came. The bare name would ask PyPI, where it is not ours."""
    # A clone's egg-info may come first on the path, and is only a by-product of building.
    installed = min(distributions(name=_NAME), key=lambda each: not each.read_text("METADATA"))
    origin = json.loads(installed.read_text("direct_url.json") or "{}")
    wanted = _from_origin(origin, extra) or [
        requirement.partition(";")[0].strip()
        for requirement in installed.requires or ()
        if re.search(rf"extra == .{extra}.", requirement)
    ]
    return shlex.join(["pip", "install", *wanted])


def _from_origin(origin: dict[str, Any], extra: str) -> list[str]:
    """pip's arguments, by its record of the install. There are none if that no longer leads to the package."""
    from urllib.request import url2pathname  # Slow to import.

    url, folder, vcs = urlsplit(origin.get("url", "")), origin.get("subdirectory", ""), origin.get("vcs_info")
    if url.scheme == "file":
        if not (path := Path(url2pathname(url.path), folder)).exists():
            return []
        if not vcs:
            return [*["-e"] * origin.get("dir_info", {}).get("editable", False), f"{path}[{extra}]"]
    user = url.netloc.rpartition("@")[0]
    # Any other user, and a query, may be a secret, and the URL would not work without it.
    if not url.scheme or url.query or user not in ("", "git"):
        return []
    address = f"{vcs['vcs']}+{origin['url']}@{vcs['commit_id']}" if vcs else origin["url"]
    return [f"{_NAME}[{extra}] @ {address}" + (f"#subdirectory={folder}" if folder else "")]
