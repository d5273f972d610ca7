"""The dashboard on the demo, in a real Superset and Chromium: `make superset`. It leaves pictures in build/superset."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from secrets import token_hex
from typing import Any
from urllib.parse import urlencode

import duckdb
import psycopg
import pytest
from playwright.sync_api import Locator, Page, Response, expect, sync_playwright

from tests.postgres_server import postgres_url  # noqa: F401
from tests.server.served import QUICK, Served, load_sales, write_shop
from tests.shell.project import COMMAND, csrl
from tests.warehouse.shop import Shop
from tests.warehouse.test_star import ODD, describe
from warehouse.superset.__main__ import DESIGN
from warehouse.superset.client import Superset
from warehouse.superset.server import serving

ROOT = Path(__file__).parents[2]
DEMO = ROOT / "warehouse" / "demo"
PICTURES = ROOT / "build" / "superset"
# The demo has no prices.
CHARTS = [chart for row in DESIGN["rows"] for chart in row["charts"] if "needs" not in chart]
PASSWORD = token_hex()
# The demo's sales end a week after its last night here, so that the next run has new ones.
NIGHTS = ("2017-10-29", "2017-11-05")
WAIT_MILLISECONDS = 60_000


@pytest.fixture(scope="module")
def project(tmp_path_factory: pytest.TempPathFactory, postgres_url: str) -> Path:  # noqa: F811
    folder = shutil.copytree(DEMO, tmp_path_factory.mktemp("project") / "demo")
    with (folder / "csrl.toml").open("a", encoding="utf-8") as config:
        config.write(f'postgres = "{postgres_url}"\n')  # [publish] is its last section.
    # The demo has no anomaly, and their chart would be empty.
    freak = "if(day = '2017-05-10' and product like 'Bananas%', 9000, units) as units"
    duckdb.read_parquet(str(DEMO / "sales.parquet")).select(f"* replace ({freak})").to_parquet(
        str(folder / "sales.parquet")
    )
    commands = [["backtest", "--set=backtest.origins=3", f"--as-of={NIGHTS[0]}"]]
    for command in [*commands, *(["run", "--refresh", f"--as-of={night}"] for night in NIGHTS)]:
        done = csrl(folder, *command)
        assert done.code == 0, done.err
    return folder


@pytest.fixture(scope="module")
def site(tmp_path_factory: pytest.TempPathFactory) -> Iterator[str]:
    with serving(tmp_path_factory.mktemp("superset") / "home", PASSWORD) as url:
        yield url


@pytest.fixture(scope="module")
def dashboard(project: Path, site: str) -> str:
    first, second = (imported(site, project / "csrl.toml") for _ in range(2))
    assert first == second
    return first


@pytest.fixture(scope="module")
def page(site: str) -> Iterator[Page]:
    expect.set_options(timeout=WAIT_MILLISECONDS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        page = browser.new_page(viewport={"width": 1600, "height": 2300})
        page.set_default_timeout(WAIT_MILLISECONDS)
        page.route(lambda url: not url.startswith(site), lambda route: route.abort())  # Superset has a tracking pixel.
        page.goto(f"{site}/login/")
        page.fill("#username", "admin")
        page.fill("#password", PASSWORD)
        page.keyboard.press("Enter")
        page.wait_for_url("**/welcome/")
        yield page


def imported(site: str, config: Path, *options: str) -> str:
    command = [sys.executable, "-m", "warehouse.superset", site, str(config), *options]
    return subprocess.check_output(
        command, cwd=ROOT, env=os.environ | {"SUPERSET_PASSWORD": PASSWORD}, text=True
    ).strip()


def choose(page: Page, column: str, value: str) -> None:
    page.locator(".ant-form-item", has_text=column).locator(".ant-select").click()
    page.locator(".ant-select-item-option", has_text=value).click()
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Apply filters").click()


def chart(page: Page, title: str) -> Locator:
    return page.locator(f'[data-test-chart-name="{title}"]')


def wait_for_charts(page: Page) -> None:
    drawn = {"number": ".header-line", "table": "tbody tr", "line": "canvas", "bar": "canvas"}
    for each in CHARTS:
        expect(chart(page, each["title"]).locator(drawn[each["kind"]]).last).to_be_visible()


def stored(url: str, query: str) -> Any:
    with psycopg.connect(url) as connection:
        [(value,)] = connection.execute(query).fetchall()
        return value


def test_every_chart_is_drawn(page: Page, dashboard: str) -> None:
    page.goto(dashboard)
    wait_for_charts(page)
    for each in CHARTS:
        expect(chart(page, each["title"])).not_to_contain_text("No data")
    page.wait_for_timeout(2000)  # The charts are animated.
    page.screenshot(path=PICTURES / "whole.png")
    page.screenshot(path=PICTURES / "dashboard.png", clip={"x": 0, "y": 0, "width": 1600, "height": 1430})


def test_a_filter_reaches_every_chart_of_items(page: Page, dashboard: str, postgres_url: str) -> None:  # noqa: F811
    page.goto(dashboard)
    wait_for_charts(page)
    responses: list[Response] = []
    page.on("response", lambda response: responses.append(response))
    choose(page, "department", "produce")
    produce = "select sum(expected) from csrl.forecasts join csrl.items using (item_key) where department = 'produce'"
    expect(chart(page, "Demand")).to_contain_text(f"{stored(postgres_url, produce):,.0f}")
    page.wait_for_timeout(4000)
    page.screenshot(path=PICTURES / "filtered.png")
    queries = [each.json()["result"][0]["query"] for each in responses if "slice_id" in each.url]
    filtered = [query for query in queries if "'produce'" in query]
    assert len(filtered) == sum(each["dataset"] not in ("run_status", "checks") for each in CHARTS)


def test_a_failure_and_the_next_run_show_without_a_restart(
    page: Page,
    dashboard: str,
    project: Path,
    postgres_url: str,  # noqa: F811
) -> None:
    assert csrl(project, "run", "--set=sales.demand=unit").code == 2
    page.goto(dashboard)
    expect(chart(page, "Latest runs")).to_contain_text("failed")
    expect(chart(page, "Latest runs")).to_contain_text(NIGHTS[-1])
    page.screenshot(path=PICTURES / "failed.png")

    assert csrl(project, "run", "--refresh").code == 0
    page.goto(dashboard)
    units = stored(postgres_url, "select sum(expected) from csrl.forecasts")
    expect(chart(page, "Demand")).to_contain_text(f"{units:,.0f}")
    expect(chart(page, "Latest runs")).to_contain_text(str(stored(postgres_url, "select max(origin) from csrl.runs")))
    expect(chart(page, "Latest runs")).not_to_contain_text("failed")


def test_a_second_project_with_awkward_names(page: Page, site: str, tmp_path: Path, postgres_url: str) -> None:  # noqa: F811
    shop = Shop(tmp_path, publish__postgres=postgres_url, publish__postgres_schema="My plan")
    shop.settings |= {"stock__on_hand": 0, "stock__lead_time": 1}
    shop.items = [{"supplier": name} for name in ("<b>bold</b>", "{{ 7 * 7 }}")]
    describe(shop, [item | {ODD: value} for item, value in zip(shop.items, ("it's", "other"), strict=True)])
    shop.night(30)
    page.goto(imported(site, shop.file, *(f"--set={setting}" for setting in shop.written_settings())))
    expect(chart(page, "Order lines")).to_contain_text("{{ 7 * 7 }}")
    choose(page, ODD, "it's")
    expect(chart(page, "Order lines")).not_to_contain_text("{{ 7 * 7 }}")
    expect(chart(page, "Order lines")).to_contain_text("<b>bold</b>")
    page.wait_for_timeout(3000)
    page.screenshot(path=PICTURES / "awkward.png")
    expect(page.get_by_text("Data error")).to_have_count(0)


def test_prices_and_sql_lab_on_csrl_serve(page: Page, site: str, monkeypatch: pytest.MonkeyPatch) -> None:
    with write_shop() as folder, Served(folder) as served, served.analyst() as analyst:
        monkeypatch.setenv("PGPASSFILE", str(served.passfile))
        monkeypatch.setenv("SUPERSET_DATABASE_PASSWORD", served.password)
        page.goto(imported(site, folder / "csrl.toml", f"--set=publish.postgres={served.url}"))
        [(revenue,)] = analyst.execute("select sum(revenue) from csrl.totals").fetchall()
        expect(chart(page, "Revenue")).to_contain_text(f"{revenue:,.0f}")
        for title in ("Revenue and margin, past and expected", "If all prices changed by so many percent"):
            expect(chart(page, title).locator("canvas").last).to_be_visible()
        page.wait_for_timeout(2000)
        page.screenshot(path=PICTURES / "prices.png")

        load_sales(analyst)
        address = served.url.replace("@", f":{served.password}@")
        superset = Superset(site, "admin", PASSWORD)
        database = superset.call(
            "database/", json.dumps({"database_name": "served", "sqlalchemy_uri": address}).encode()
        )
        query = f"select 'units: ' || sum(quantity) as answer from csrl_forecast('sales', {QUICK})"
        page.goto(f"{site}/sqllab/?" + urlencode({"dbid": database["id"], "sql": query}))
        with subprocess.Popen([*COMMAND, "run"], cwd=folder):
            page.get_by_role("button", name="Run").first.click()
            expect(page.get_by_text(analyst.execute(query).fetchall()[0][0], exact=True)).to_be_visible()
        page.screenshot(path=PICTURES / "sql_lab.png")
