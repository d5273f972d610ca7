"""The user's own features, from `[features.custom]`."""

from typing import Any

from csrl_duck.config import Config
from csrl_duck.database.workspace import Workspace
from csrl_duck.panel import Panel


def custom_features(work: Workspace, config: Config, panel: Panel) -> list[Any]:
    return []
