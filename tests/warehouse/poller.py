"""Reads a snapshot and PostgreSQL again and again, printing the run in each, until its standard input closes."""

import select
import sys

import duckdb
import psycopg

snapshot, url, whole = sys.argv[1:]
shown = None
with psycopg.connect(url, autocommit=True) as server:
    while not select.select([sys.stdin], [], [], 0.02)[0]:
        with duckdb.connect(snapshot, read_only=True, config={"threads": 1}) as db:
            [in_file], [on_server] = db.execute(whole).fetchall(), server.execute(whole).fetchall()
        assert all(in_file + on_server), (in_file, on_server)
        if shown != (shown := (in_file[0], on_server[0])):
            print(*shown, flush=True)
