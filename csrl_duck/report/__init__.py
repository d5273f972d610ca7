"""One HTML file that shows the stored results, and works offline."""

from pathlib import Path

from babel.numbers import is_currency

from csrl_duck.config import Config
from csrl_duck.errors import CsrlError, InputError
from csrl_duck.progress import Progress
from csrl_duck.report.contents import read_contents
from csrl_duck.report.page import render_page
from csrl_duck.store.swapping import swapped_in


def write_report(
    config: Config, output: Path | None = None, progress: Progress | None = None, currency: str | None = None
) -> Path:
    """Writes the report, by default as report.html beside the config, and returns where."""
    path = output or config.path("report.html")
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--output: {path} would be replaced by a web page. Name a file that ends in .html.")
    if currency is not None and not is_currency(currency.upper()):
        raise InputError(f"--currency: {currency!r} is not a currency's code. Give three letters, such as USD or EUR.")
    page = render_page(read_contents(config, progress) | {"currency": currency})
    try:
        with swapped_in(path, progress or Progress()) as partial:
            partial.write_text(page, encoding="utf-8")
    except OSError as error:
        raise CsrlError(f"{path} cannot be written: {error.strerror}. Name another file with --output.") from None
    return path
