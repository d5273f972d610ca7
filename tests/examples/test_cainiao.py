"""The Cainiao set-up, on generated files in the contest's layout."""

import shutil
from datetime import date, timedelta
from pathlib import Path

import duckdb
import numpy as np
import pytest
from typer.testing import CliRunner

from csrl_duck.cli import app

CONFIG = Path(__file__).parents[2] / "warehouse" / "cainiao" / "csrl.toml"
LAST_DAY = date(2015, 12, 27)
ITEMS = range(101, 107)
PAPER_CLASSES = {
    "weekdays",
    "periodic terms",
    "transaction records",
    "customer behaviour",
    "channel of visitors",
    "traffic funnel",
    "lost sales",
}


def measures(rng):
    """Columns 7 to 31 of one row."""
    visitors = 50 + rng.poisson(100)
    views, carts = 2 * visitors, rng.binomial(visitors, 0.3)
    ordering = rng.binomial(carts, 0.5)
    paying = rng.binomial(ordering, 0.8)
    regular = rng.binomial(paying, 0.9)
    channels = rng.multinomial(views, [0.1, 0.1, 0.3, 0.1, 0.4])[:4]
    return [
        *(views, visitors, carts + 3, carts, rng.poisson(5)),
        *(ordering + 1, 9.5 * ordering, 2 * ordering, ordering),
        *(9.5 * paying, paying + 1, 2 * paying, paying),
        *channels,
        *channels // 2,
        *(regular + 1, 9.5 * regular, 2 * regular, regular),
    ]


@pytest.fixture(scope="module")
def rows():
    rng = np.random.default_rng(0)
    days = [f"{LAST_DAY - timedelta(back):%Y%m%d}" for back in range(100)]
    dense = [[day, item, item % 3, item % 2, item % 4, item, *measures(rng)] for item in ITEMS for day in days]
    # Unsorted, and with no rows for idle days.
    return [dense[place] for place in rng.permutation(len(dense))[:540]]


@pytest.fixture(scope="module")
def db(rows, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cainiao")
    config = shutil.copy(CONFIG, folder)
    (folder / "item_feature.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    costs = [f"{item},all,{item}.38_11.86\n{item},1,1.5_2.5\n" for item in ITEMS]
    (folder / "config.csv").write_text("".join(costs))
    options = ["--set", "model.method=icpf", "--workers", "1", "--keep-work", str(folder / "work.duckdb")]
    done = CliRunner().invoke(app, ["run", str(config), *options], catch_exceptions=False)
    assert done.exit_code == 0, done.output
    with duckdb.connect(folder / "warehouse.duckdb", read_only=True) as connection:
        connection.execute(f"attach '{folder / 'work.duckdb'}' as work (read_only)")
        yield connection


def test_all_seven_classes_of_feature_are_built(db):
    counts = dict(db.sql("select class, count(*) from work.features group by class").fetchall())
    assert counts.keys() >= PAPER_CLASSES
    assert 60 <= sum(counts[name] for name in PAPER_CLASSES) <= 85


def test_demand_is_the_thirtieth_column(db, rows):
    assert db.sql("select sum(demand) from work.series").fetchall() == [(sum(row[29] for row in rows),)]


def test_costs_are_the_national_ones_with_shortage_first(db):
    found = db.sql("select item_id::int, under_cost, over_cost from csrl.items order by all").fetchall()
    assert found == [(item, pytest.approx(item + 0.38), 11.86) for item in ITEMS]


def test_every_item_gets_the_next_fourteen_days(db):
    found = db.sql("select count(quantity), min(date), max(date) from csrl.forecasts").fetchall()
    assert found == [(14 * len(ITEMS), LAST_DAY + timedelta(1), LAST_DAY + timedelta(14))]
