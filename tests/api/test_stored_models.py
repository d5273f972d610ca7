"""A model that is trained once, and serves later calls."""

import json

import duckdb
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import csrl_duck
from csrl_duck.errors import InputError
from tests.api.shop import open_shop
from tests.planning import shop

ARGUMENTS = """
    item_col := ['store', 'sku'], date_col := 'day', demand_col := 'units', horizon := 3, known_cols := ['promo'],
    past_cols := ['visits'], items := 'items', attribute_cols := ['category'], costs := 'costs'
"""
WEEK_AGO = "as_of := '2024-04-02'"


@pytest.fixture(scope="module")
def trained():
    with open_shop() as db:
        db.execute(f"create table model as from csrl_train('sales', {ARGUMENTS}, {WEEK_AGO})")
        yield db


@pytest.fixture
def db(trained):
    trained.execute("begin")
    yield trained
    trained.execute("rollback")


@pytest.fixture
def no_fitting(db, monkeypatch):
    monkeypatch.setattr("csrl_duck.pipeline.fit.fit", lambda *_: 1 / 0)


def stored(db, arguments="", function="forecast", sales="sales", model="model"):
    return db.sql(f"from csrl_{function}('{sales}', model_table := '{model}'{arguments and ','} {arguments})").pl()


@pytest.mark.parametrize("function", ["forecast", "totals", "quantiles", "drivers", "select_features"])
def test_it_gives_the_numbers_of_the_call_that_fits(db, function, monkeypatch):
    fitted = db.sql(f"from csrl_{function}('sales', {ARGUMENTS}, {WEEK_AGO})").pl()
    monkeypatch.setattr("csrl_duck.pipeline.fit.fit", lambda *_: 1 / 0)
    assert_frame_equal(stored(db, WEEK_AGO, function), fitted, check_exact=True)
    assert_frame_equal(stored(db, f"{ARGUMENTS}, {WEEK_AGO}", function), fitted, check_exact=True)


@pytest.mark.usefixtures("no_fitting")
class TestWithoutFitting:
    def test_it_serves_later_sales_new_items_and_other_plans(self, db):
        db.execute("""
            create table later as
            select * replace (if(units is null, 1, promo) as promo) from sales
            union all select 'west', 9, day, 0, if(units is null, null, 40), visits
            from sales where store = 'north' and sku = 7 and day > '2024-03-20';
            insert into costs values (9, 1, 1)
        """)
        plain, promoted = stored(db), stored(db, "costs := 'costs'", sales="later")
        assert set(map(str, plain["origin"])) == {"2024-04-09"}
        assert promoted.filter(sku=9)["expected"].to_list() == pytest.approx([40] * 3, rel=0.2)
        truth = [2 + 3 * (sku - 7) + 9 + 2 for sku in plain["sku"]]
        assert promoted.filter(pl.col("sku") < 9)["expected"].to_list() == pytest.approx(truth, rel=0.15)

    @pytest.mark.parametrize(
        "costs",
        [
            "over_cost := 1, under_cost := 99",
            "service_level := 0.99",
            "list_price := 100, unit_cost := 1",
            "costs := 'dear'",
        ],
    )
    def test_other_costs_change_only_the_quantities(self, db, costs):
        db.execute("create table dear as select sku, 1 as over_cost, 99 as under_cost from costs")
        high = stored(db, function="quantiles").filter(level=0.99)
        assert stored(db, costs)["quantity"].to_list() == high["quantity"].to_list()

    def test_keys_may_be_text_in_one_table_and_numbers_in_another(self, db):
        db.execute("create table texts as select * replace (sku::varchar as sku) from sales")
        assert_frame_equal(stored(db, sales="texts"), stored(db))

    def test_a_backtest_can_use_a_model_from_before_its_origins(self, db):
        assert stored(db, "origins := 2", "backtest")["cutoff"].n_unique() == 2
        with pytest.raises(
            duckdb.Error, match="has seen sales up to 2024-04-02, so it cannot forecast from 2024-03-31"
        ):
            stored(db, "origins := 3", "backtest")

    def test_a_file_a_cte_and_added_columns_do_as_well(self, db, tmp_path):
        db.table("model").write_parquet(str(tmp_path / "model.parquet"))
        assert_frame_equal(stored(db, model=tmp_path / "model.parquet"), stored(db))
        call = "with noted as (select *, {} from model) from csrl_forecast('sales', model_table := 'noted'{})"
        assert_frame_equal(db.sql(call.format("1 as csrl_note", "")).pl(), stored(db))
        assert_frame_equal(db.sql(call.format("1 as note", ", item_col := ['store', 'sku']")).pl(), stored(db))
        with pytest.raises(duckdb.Error, match="Give item_col too, since 'note'"):
            db.sql(call.format("1 as note", "")).pl()

    @pytest.mark.parametrize(
        ("change", "arguments", "message"),
        [
            ("alter table sales drop column promo", "", "no column 'promo'"),
            ("", "known_cols := []", r"the known columns changed from \['promo'\] to \[\]"),
            ("", "item_col := 'sku', sum_rows := true", "the keys changed"),
            (
                "alter table sales alter sku type varchar using 'no. ' || sku",
                "over_cost := 1, under_cost := 1",
                "'sku' is a number in the model",
            ),
            ("", "frequency := 'week', horizon := 1", "the frequency changed|has seen sales"),
            ("", "method := 'prior'", "fitted with another method"),
            ("", "as_of := '2024-03-01'", "has seen sales up to 2024-04-02"),
            ("delete from model", "", "it has no rows"),
            ("delete from model where csrl_part = 'member_models'", "", "changed or lost"),
            ("update model set csrl_model = 'x' where csrl_part in ('correlations')", "", "changed or lost"),
            ("update model set csrl_details = 'x' where csrl_details is not null", "", "changed or lost"),
            ("insert into model from model", "", "more than one model"),
            ("drop table model; create table model as from items", "", "Name a table that csrl_train returned"),
            (
                """update model
                set csrl_model = encode(regexp_replace(decode(csrl_model), 'version":"[^"]*', 'version":"9.9'))
                where csrl_part = 'spec'""",
                "",
                "made by csrl 9.9, and this is",
            ),
        ],
    )
    def test_a_model_that_does_not_suit_gets_a_clear_error(self, db, change, arguments, message):
        db.execute(change or "set threads = 2")
        with pytest.raises(duckdb.InvalidInputException, match=message) as caught:
            stored(db, arguments)
        assert "Traceback" not in str(caught.value)

    def test_a_recipe_cannot_name_a_source(self, db):
        [(recipe,)] = db.sql("select decode(csrl_model) from model where csrl_part = 'recipe'").fetchall()
        expected, recipe = stored(db), json.loads(recipe)
        recipe["items"] |= {"query": "from 'secret.csv'"}
        recipe["forecast"] |= {"calendar": "secret.csv"}
        db.execute("update model set csrl_model = encode(?) where csrl_part = 'recipe'", [json.dumps(recipe)])
        assert_frame_equal(stored(db), expected)


def test_of_several_models_the_latest_that_has_not_seen_the_future_serves(db):
    earlier = stored(db, WEEK_AGO)
    db.execute(f"insert into model from csrl_train('sales', {ARGUMENTS})")
    assert_frame_equal(stored(db, WEEK_AGO), earlier)
    assert_frame_equal(stored(db), db.sql(f"from csrl_forecast('sales', {ARGUMENTS})").pl())


def test_training_from_a_model_fits_only_what_is_new(db, no_fitting):
    db.execute("insert into sales select 'west', * exclude (store) from sales where store = 'north'")
    refreshed = stored(db, function="train").filter(pl.col("sku").is_not_null())
    assert refreshed["csrl_model"].count() == 6
    assert set(db.sql("select csrl_model from model where sku is not null").pl()["csrl_model"]) < set(
        refreshed["csrl_model"]
    )


def test_text_columns_keep_the_values_that_were_fitted(db, caplog):
    db.execute("""
        create table events as
        select *, case when day = '2024-04-05' then 'new' when promo = 1 then 'fair' end as event from sales;
        create table other as
        from csrl_train('events', item_col := ['store', 'sku'], date_col := 'day', demand_col := 'units',
            horizon := 3, known_cols := ['event'], method := 'prior', as_of := '2024-04-02')
    """)
    assert len(stored(db, sales="events", model="other")) == 12
    assert "Values of event that the model has not seen (1): new" in caplog.text


@pytest.mark.parametrize("key", ["item_key", "price", "status", 'it\'s "odd"', None])
def test_keys_come_back_under_their_names(db, key):
    name = '"' + (key or "none").replace('"', '""') + '"'
    db.execute(
        f"create table named as select sku as {name}, day, sum(units) as units from sales where sku = 7 group by all"
    )
    keys = f"item_col := [{'?' * bool(key)}]"
    call = f"'named', {keys}, date_col := 'day', demand_col := 'units', horizon := 2, method := 'recent_quantile'"
    db.execute(f"create table other as from csrl_train({call})", [key] * bool(key))
    fitted = db.sql(f"from csrl_forecast({call})", params=[key] * bool(key)).pl()
    if key in ("item_key", "price"):
        assert_frame_equal(stored(db, f"item_col := '{key}'", sales="named", model="other"), fitted)
        with pytest.raises(duckdb.Error, match="Give item_col too"):
            stored(db, sales="named", model="other")
    else:
        assert_frame_equal(stored(db, sales="named", model="other"), fitted)


def test_in_python(db, tmp_path):
    sales, named = db.table("sales").pl(), {"item_col": ["store", "sku"], "date_col": "day", "demand_col": "units"}
    model = csrl_duck.train(sales, **named, horizon=3, service_level=0.9)
    model.write_parquet(tmp_path / "model.parquet")
    fitted = csrl_duck.run(sales, **named, horizon=3, service_level=0.9)
    assert str(fitted.origin) == "2024-04-09"
    for given in (model, model.to_pandas(), tmp_path / "model.parquet"):
        assert_frame_equal(csrl_duck.run(sales, model_table=given).forecasts, fitted.forecasts, check_exact=True)
    assert stored(db, model=tmp_path / "model.parquet")["quantity"].equals(fitted.forecasts["quantity"])
    with pytest.raises(InputError, match="takes no model_table"):
        csrl_duck.compare(sales, model_table=model)
    with pytest.raises(InputError, match="not a Parquet file"):
        csrl_duck.run(sales, model_table=tmp_path / "absent")


def test_the_nightly_jobs_model_serves_too(tmp_path):
    """Its plans were a table of their own, and its costs go by an attribute."""
    pl.DataFrame(shop.sales()).select("sku", "day", "promo").write_parquet(tmp_path / "plans.parquet")
    (tmp_path / "costs.csv").write_text("category,over,under\ntea,1,4\njam,2,1\n")
    config = shop.config(
        tmp_path,
        database=str(tmp_path / "results.duckdb"),
        sales={"known": ["price"]},
        plans={"source": str(tmp_path / "plans.parquet"), "known": "promo"},
        costs={"source": str(tmp_path / "costs.csv"), "by": "category", "over": "over", "under": "under"},
        publish={"snapshot": str(tmp_path / "bi.duckdb")},
    )
    nightly = csrl_duck.run(config).forecasts
    for file in ("results.duckdb", "bi.duckdb"):
        with duckdb.connect(tmp_path / file, read_only=True) as db:
            csrl_duck.register(db)
            if file == "bi.duckdb":
                with pytest.raises(duckdb.Error, match=r"only if publish\.tables names it"):
                    stored(db, sales=tmp_path / "sales.parquet", model="csrl.model")
            else:
                model = db.sql("from csrl.model").pl()
                assert_frame_equal(
                    stored(db, sales=tmp_path / "sales.parquet", model="csrl.model").drop("origin"), nightly
                )
    assert_frame_equal(csrl_duck.run(config, model_table=model).forecasts, nightly)
