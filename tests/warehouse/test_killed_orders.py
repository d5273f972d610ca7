"""`csrl orders` is killed at every stage of its work, while a mailer keeps taking its files away."""

import subprocess
import sys

from tests.orders.nights import Shop, lines_of

# One warm process forks a victim for each line of input: the share of a whole command's events after which it dies.
KILLER = """
import os, signal, sys
from pathlib import Path
from csrl_duck.commands.orders import Request, issuing
from csrl_duck.config import load_config

config, left = load_config(Path("csrl.toml")), -1

def event(*_):
    global left
    left -= 1
    if not left:
        os.kill(os.getpid(), signal.SIGKILL)

def traced(frame, kind, _):
    if frame.f_code.co_filename.endswith(("store/order_log.py", "commands/orders/__init__.py", "store/warehouse.py")):
        event()
        return traced

def issue():
    sys.settrace(traced)
    with issuing(config, Request(Path("orders"))):
        pass

for line in sys.stdin:
    if not (child := os.fork()):
        left = int(line)
        issue()
        print(int(line) - left, flush=True)
        os._exit(0)
    if os.waitpid(child, 0)[1]:
        print("killed", flush=True)
"""
KILLS, SUPPLIERS = 50, ("Dairy", "Farm", "Mill")


def test_kills_neither_lose_nor_double_an_order(tmp_path):
    stock = {name: {"on_hand": 0, "supplier": name} for name in SUPPLIERS}
    shop = Shop(tmp_path, {name: [10] * 40 for name in SUPPLIERS}, stock, stock={"lead_time": 7, "review": 7})
    shop.run()
    before = (tmp_path / "warehouse.duckdb").read_bytes()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with subprocess.Popen([sys.executable, "-c", KILLER], cwd=tmp_path, **pipes) as killer:

        def issue(events):
            print(events, file=killer.stdin)
            said, sent = killer.stdout.readline().strip(), []
            for file in (tmp_path / "orders").rglob("*.csv"):
                sent += [(int(line["order_id"]), line["sku"], float(line["order_quantity"])) for line in lines_of(file)]
                file.unlink()
            return said, sent

        events, sent_by_victims = int(issue(-1)[0]), set()
        for kill in range(KILLS):
            (tmp_path / "warehouse.duckdb").write_bytes(before)
            (tmp_path / "warehouse.duckdb.wal").unlink(missing_ok=True)
            # The first events only read.
            said, first = issue(events - 1 - 4 * kill)
            _, then = issue(-1)
            assert said == "killed" and sorted(first + then) == [(n, sku, 70) for n, sku in enumerate(SUPPLIERS, 1)]
            assert shop.log == [(*line, "open") for line in sorted(first + then)] and not shop.files
            sent_by_victims.add(len(first))
    assert sent_by_victims == {0, 1, 2, 3}
