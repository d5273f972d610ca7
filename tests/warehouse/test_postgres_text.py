"""Databases that are not in UTF-8, and text that PostgreSQL cannot store."""

import psycopg
import pytest

from csrl_duck.commands import run as job
from csrl_duck.errors import CsrlError
from csrl_duck.progress import Progress
from tests.warehouse.shop import Shop


@pytest.fixture
def database(postgres_url, tmp_path):
    def create(encoding):
        with psycopg.connect(postgres_url, autocommit=True) as connection:
            connection.execute(f"""create database "{tmp_path.name}" encoding '{encoding}' template template0""")
        return f"{postgres_url.rpartition('/')[0]}/{tmp_path.name}"

    return create


class Warnings(Progress):
    def __init__(self):
        self.said = []

    def warn(self, message):
        self.said.append(message)


def execute(url, sql):
    with psycopg.connect(url, client_encoding="UTF8") as connection:
        cursor = connection.execute(sql)
        return cursor.description and [value for (value,) in cursor]


def published(shop, url, items):
    shop.items = items
    shop.sell(30)
    job.run(shop.config(publish__postgres=url), workers=1, progress=(progress := Warnings()))
    return progress.said


def test_text_is_read_from_and_published_to_a_database_in_win1252(new_shop, database, monkeypatch):
    url = database("WIN1252")
    monkeypatch.setenv("PGCLIENTENCODING", "LATIN1")
    execute(
        url,
        "create table verkäufe as select 'Müsli €' as sku, date '2024-01-01' + n as day, 5 as units, true as in_stock "
        "from generate_series(0, 30) as n",
    )
    new_shop.settings = {"sales__postgres": url, "sales__source": "verkäufe"}
    assert published(new_shop, url, [{"sku": "Müsli €"}]) == []
    query = "select distinct sku from csrl.forecasts"
    assert new_shop.column(query) == execute(url, query) == ["Müsli €"]


@pytest.mark.parametrize(
    ("encoding", "key", "escaped"),
    [("UTF8", "a\0b", r"a\x00b"), ("WIN1252", "Tè 茶", r"Tè \u8336"), ("EUC_JP", "茶🍵", r"茶\U0001f375")],
)
def test_a_key_that_cannot_be_stored_is_escaped_and_named(new_shop, database, encoding, key, escaped):
    url = database(encoding)
    [warning] = published(new_shop, url, [{"sku": key}, {"sku": "ab"}])
    assert f"{key!r} as {escaped}" in warning
    joined = "select distinct items.sku from csrl.forecasts join csrl.items using (item_key)"
    assert set(execute(url, joined)) == {escaped, "ab"}


def test_a_key_column_that_cannot_be_named_is_refused(tmp_path, database):
    with pytest.raises(CsrlError, match="WIN1252, cannot spell the column name '商品'"):
        published(Shop(tmp_path), database("WIN1252"), [{"商品": "a"}])
