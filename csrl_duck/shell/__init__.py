"""What `csrl sql` runs on: a session, its output formats and its prompt."""
