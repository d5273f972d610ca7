import json

import duckdb
import numpy as np
import pandas as pd
import pytest

from csrl_duck.config import load_config
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError
from csrl_duck.pipeline.stage import read_inputs, stage
from csrl_duck.pipeline.stage.custom_features import checked
from tests.shell.project import csrl, sales, write_project

ITEM = "partition by store, item"
REFUSED = {
    "lead(units) over history": "uses lead",
    "ntile(4) over history": "uses ntile",
    "percent_rank() over history": "uses percent_rank",
    "lag(units, -1) over history": "not a constant of 0 or more",
    "lag(units, 1 - 2) over history": "not a constant of 0 or more",
    "lag(units, price::int - 9) over history": "not a constant of 0 or more",
    "lag(units order by day desc) over history": "gives lag an order",
    "avg(units) over (history rows between current row and 1 following)": "following",
    "avg(units) over (history rows between 2 preceding and -2 preceding)": "not a constant",
    "avg(units) over (history range interval '-3 days' preceding)": "not a constant",
    "avg(units) over ()": "not in ascending order",
    f"avg(units) over ({ITEM})": "not in ascending order",
    f"lag(units) over ({ITEM} order by day desc)": "not in ascending order",
    f"lag(units) over ({ITEM} order by price, day)": "not in ascending order",
    "lag(units) over (partition by item order by day)": "not partitioned by 'store'",
    "case when price > 1 then coalesce(lead(units) over history, 0) end": "uses lead",
    "avg(units) over recent": "over last_28",
    "avg(units)": "no window",
    "(select max(demand) from series)": "subquery",
    "units in (select 1)": "subquery",
    "columns('units')": "COLUMNS",
    "#1": "uses #",
    "random()": "uses random",
    "day - current_date": "uses current_date",
    "epoch(now())": "uses now",
    "epoch(ago(interval 1 day))": "uses ago",
    "unnest([1, 2])": "makes rows",
    "unts / 2": "Did you mean 'units'?",
    "unts.sqrt()": "Did you mean 'units'?",
    "periods.units": "'periods', which is not a column",
    "units, price": "one SQL expression",
    "units as a": "one SQL expression",
    "units; select 1": "one SQL expression",
    "1) as a, (2": "not valid SQL",
    "sqroot(units)": "sqroot does not exist",
    "dayname(day)": "cannot be worked out as a number",
    "(units * 1e9)::tinyint": "cannot be worked out as a number",
}
AT_ORIGIN = {
    "AVG(Units) over LAST_7 -- a comment": True,
    "visits.sqrt()": True,
    "count(*) filter (where units = 0) over history": True,
    "price * lag(units, 2) over history": True,
    f"avg(units) over ({ITEM}, dayofweek(day) order by day rows between 4 preceding and 1 preceding)": True,
    "sum(price) over (history range interval 3 days preceding)": False,
    "list_sum(list_transform([1, 2], lambda n: n * price))": False,
    "nullif(month(day), 1) + (store = 'it''s')::int + item": False,
}


def with_features(folder, features):
    return load_config(
        folder / "csrl.toml", [f"features.custom.{name}={json.dumps(sql)}" for name, sql in features.items()]
    )


@pytest.fixture(scope="module")
def judge(finished):
    config = load_config(finished / "csrl.toml")
    with Workspace(1) as work:
        panel = stage(read_inputs(work, config), config)

        def judged(expressions):
            features = {f"f{number}": sql for number, sql in enumerate(expressions)}
            return checked(panel, features, "features.custom").expressions

        yield judged


def test_whatever_could_see_ahead_or_beyond_the_item_is_refused_by_name(judge):
    with pytest.raises(InputError) as refusal:
        judge(REFUSED)
    problems = {problem.split("'")[1]: problem for problem in refusal.value.problems}
    for number, (sql, reason) in enumerate(REFUSED.items()):
        assert reason in problems.get(f"f{number}", "accepted"), sql


def test_only_the_date_and_plans_are_read_at_the_target(judge):
    assert {feature.sql: feature.at_origin for feature in judge(AT_ORIGIN)} == AT_ORIGIN


def test_check_names_a_bad_feature_and_warns_of_an_empty_one(finished):
    refused = csrl(finished, "check", "--set", "features.custom.peek=lead(units) over history")
    assert refused.code == 2 and "'peek' uses lead" in refused.err
    empty = csrl(finished, "check", "--set", "features.custom.never=units / 0")
    assert empty.code == 0 and "Empty custom feature" in empty.out


def test_features_match_pandas_and_go_through_selection(tmp_path):
    features = {
        "three_days": "avg(units / visits) over last_3",
        "price_step": "price - lag(price) over history",
        "fifth_day": "dayofyear(day) % 5 = 0",
    }
    options = [part for name, sql in features.items() for part in ("--set", f"features.custom.{name}={sql}")]
    done = csrl(write_project(tmp_path), "run", "--set", "model.method=icpf", "--keep-work", "work.duckdb", *options)
    assert done.code == 0, done.err

    frame = pd.DataFrame(sales()).sort_values(["store", "item", "day"])
    keys = [frame["store"], frame["item"]]
    frame["three_days"] = (frame["units"] / frame["visits"]).groupby(keys).transform(lambda x: x.rolling(3, 1).mean())
    frame["price_step"] = frame["price"].groupby(keys).diff()
    oracle = frame.set_index(["store", "item", "day"])
    with duckdb.connect(tmp_path / "work.duckdb") as db:
        rows = db.execute(
            "select key_0, key_1, date, date - step::int, three_days, price_step from examples "
            "join calendar using (t) join item_keys using (item)"
        ).fetchall()
    at_origin = oracle["three_days"][[(store, item, origin) for store, item, _, origin, *_ in rows]]
    at_target = oracle["price_step"][[row[:3] for row in rows]]
    assert len(rows) > 200
    np.testing.assert_allclose([row[4:] for row in rows], np.column_stack([at_origin, at_target]), rtol=1e-6)

    with duckdb.connect(tmp_path / "warehouse.duckdb") as db:
        assert db.execute("select count(*) from csrl.selected_features where feature = 'fifth_day'").fetchall() == [
            (4,)
        ]
