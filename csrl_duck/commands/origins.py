"""The data as it was at an earlier origin, for the commands that replay the past."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date

from csrl_duck.config import Config
from csrl_duck.panel import Panel
from csrl_duck.pipeline.stage import Inputs, stage


@contextmanager
def earlier_panel(inputs: Inputs, config: Config, cutoff: date) -> Iterator[Panel]:
    """Its tables, its findings and all that is made from it are dropped when the block ends."""
    with inputs.tables.schema("earlier") as work:
        yield stage(replace(inputs, tables=work), config, cutoff)
