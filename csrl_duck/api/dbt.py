"""The dbt-duckdb plugin. In profiles.yml, add `plugins: [{module: csrl_duck.api.dbt}]`."""

from typing import Any

from dbt.adapters.duckdb.plugins import BasePlugin
from duckdb import DuckDBPyConnection

from csrl_duck.api.interrupts import relay_ctrl_c
from csrl_duck.api.registration import register


class Plugin(BasePlugin):
    def initialize(self, plugin_config: dict[str, Any]) -> None:
        """Models run on other threads, which cannot set a signal's handler."""
        relay_ctrl_c(self)

    def configure_cursor(self, cursor: DuckDBPyConnection) -> None:
        """dbt runs models on cursors, which do not see their connection's temporary macros."""
        register(cursor)
