import signal
import subprocess
import sys

import pytest

from tests.api.shop import ROOT

# A query that ignored the signal would go on to announce a later origin.
SCRIPT = """
import logging, threading
from concurrent.futures import ThreadPoolExecutor
from tests.api.shop import QUICK, open_shop

class Announce(logging.Handler):
    def emit(self, record):
        if record.getMessage().startswith(("Origin 1 ", "Origin 40 ")):
            print("working", flush=True)

logging.getLogger("csrl_duck").addHandler(Announce())
logging.getLogger("csrl_duck").setLevel(logging.INFO)
db = open_shop()
db.execute("set enable_progress_bar = false")
arguments = f"'sales', item_col := ['store', 'sku'], {QUICK}"

def on_this_thread():
    db.execute(f"create table priced as from csrl_backtest({arguments}, origins := 40, spacing := 1)")

def on_another_thread():
    with ThreadPoolExecutor() as threads:
        threads.submit(on_this_thread).result()

for query in (on_this_thread, on_another_thread):
    try:
        query()
    except BaseException:
        print("stopped", flush=True)
print("after", *db.sql(f"select finding from csrl_checks({arguments})").fetchall()[0])
"""


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_stops_a_query_on_any_thread_and_the_connection_lives_on():
    command = [sys.executable, "-c", SCRIPT]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as child:
        try:
            for _ in range(2):
                assert child.stdout.readline() == "working\n"
                child.send_signal(signal.SIGINT)
                assert child.stdout.readline() == "stopped\n"
            assert (child.stdout.read(), child.wait()) == ("after Frequency inferred\n", 0)
        finally:
            child.kill()


def test_the_handler_is_put_back_when_the_last_connection_closes():
    script = """
import duckdb, signal, csrl_duck
signal.signal(signal.SIGINT, print)
connections = [duckdb.connect(), duckdb.connect()]
for connection in connections:
    csrl_duck.register(connection)
for connection in connections:
    connection.close()
    print(signal.getsignal(signal.SIGINT) is print)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["False", "True"]
