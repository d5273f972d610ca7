"""Puts the contents, the charting library and the page's own code into one HTML file."""

import base64
import gzip
import json
from typing import Any

from jinja2 import Environment, PackageLoader
from plotly.offline import get_plotlyjs


def render_page(contents: dict[str, Any]) -> str:
    template = Environment(loader=PackageLoader("csrl_duck.report", "assets")).get_template("page.html")
    data = json.dumps(contents, default=str, separators=(",", ":"), allow_nan=False)
    return template.render(data=_packed(data), plotly=_packed(get_plotlyjs()))


def _packed(text: str) -> str:
    """A third of the size, and in an alphabet in which no item's name can close a tag."""
    return base64.b64encode(gzip.compress(text.encode(), compresslevel=6, mtime=0)).decode()
