"""The dbt-duckdb plugin. In profiles.yml, add `plugins: [{module: csrl_duck.api.dbt}]`."""

from dbt.adapters.duckdb.plugins import BasePlugin
from duckdb import DuckDBPyConnection

from csrl_duck.api.registration import register


class Plugin(BasePlugin):
    def configure_cursor(self, cursor: DuckDBPyConnection) -> None:
        """dbt runs models on cursors, which do not see their connection's temporary macros."""
        register(cursor)
