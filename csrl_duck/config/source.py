"""Where a table of input comes from, and how to read it."""

from csrl_duck.config.section import Section


class Source(Section):
    source: str | None = None
    """A file or glob, or a table or view in the database."""
    query: str | None = None
    """A SELECT to run in the database, in place of `source`."""
