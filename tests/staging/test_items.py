"""Which items there are, their keys, attributes and costs."""

import pyarrow as pa
import pytest

from tests.staging.staged import daily, day, refusal, row, staged, table

ABC = [r for sku in "abc" for r in daily(sku, [1, 2])]


def test_every_item_gets_a_state():
    rows = [
        *daily("steady", [2] * 200),
        row("one row", 199, 1),
        *daily("zeros", [0] * 200),
        *daily("stopped", [3] * 100),
        *(row("slow", n, 1) for n in (0, 60, 130)),
        *daily("sold out", [3] * 100),
        *daily("sold out", [0] * 100, start=100, ok=False),
        row("planned", 201, None),
        row("never known", 5, None),
    ]
    launches = {"soon": day(202), "just": day(195), "later": day(300), "long ago": day(0), "listed": None}
    items = [{"sku": sku, "launch": launch} for sku, launch in launches.items()]
    options = {"items": {"source": "items", "launch": "launch"}, "sales": {"available": "ok"}}
    result = staged(rows, frames={"items": items}, **options)
    assert result.items("state") == {
        **dict.fromkeys(["steady", "one row", "slow", "sold out"], "selling"),
        **dict.fromkeys(["planned", "soon", "just"], "new"),
        **dict.fromkeys(["later", "long ago", "listed", "never known"], "unlisted"),
        "zeros": "only_zeros",
        "stopped": "stopped",
    }
    steps = {label: result.column(label, "t", future=True) for label in ("planned", "soon", "just", "listed")}
    assert steps == {"planned": [2, 3], "soon": [3], "just": [1, 2, 3], "listed": []}
    assert result.items("whole")["soon"]
    assert result.found("under 50 days") == (1, "one row")
    assert result.found("missing from the items table")[0] == 8


def test_several_keys_keep_their_types_have_distinct_labels_and_serve_as_attributes():
    rows = [r for shop, sku in [("x / y", "z"), ("x", "y / z")] for r in daily(sku, [1, 2], shop=shop, size=7)]
    result = staged(rows, sales={"item": ["shop", "sku", "size"]})
    assert [(key.name, key.type) for key in result.panel.keys][1:] == [("sku", "VARCHAR"), ("size", "BIGINT")]
    assert [(r["item"], r["label"]) for r in result.tables["item_keys"]] == [
        (0, '"x / y" / z / 7'),
        (1, 'x / "y / z" / 7'),
    ]
    assert [field.name for field in result.panel.attributes] == ["shop", "sku", "size"]
    assert list(result.items("attribute_0").values()) == ["x / y", "x"]


@pytest.mark.parametrize(
    ("sold", "costed"),
    [([7, 12], ["007", "12.0"]), (["007", "12"], [7.0, 12.0]), (["07", "7"], ["07", "7"]), (["a ", "b"], ["a", " b"])],
)
def test_keys_match_across_types_and_spellings(sold, costed):
    rows = [r for sku in sold for r in daily(sku, [1, 2])]
    costs = table([{"code": code, "under": under} for code, under in zip(costed, (2, 3), strict=True)])
    result = staged(
        rows, frames={"costs": costs}, costs={"source": "costs", "item": "code", "over": 1, "under": "under"}
    )
    assert result.costs == {str(sold[0]): (1, 2), str(sold[1]): (1, 3)}


def test_a_key_that_the_sales_type_cannot_hold_is_reported_and_not_rounded():
    items = pa.table({"sku": ["2", "1.5", "x", "3"], "brand": ["b", "c", "d", None]})
    result = staged(daily(2, [1, 2]), frames={"items": items}, items={"source": "items", "attributes": "brand"})
    assert result.items("attribute_0") == {"2": "b", "3": None}
    assert result.found("match no item") == (2, "1.5, x")


def test_attributes_and_costs_by_some_of_the_keys_and_by_group():
    rows = [r for store in (1, 2) for sku in "abc" for r in daily(sku, [1, 2], store=store)]
    frames = {
        "items": [
            {"sku": sku, "kind": kind, "team": 5} for sku, kind in zip("abcz", ["x", "y", None, "x"], strict=True)
        ],
        "costs": [{"kind": "x", "store": 1, "level": 0.9}, {"kind": "y", "store": 2, "level": 0.8}],
    }
    result = staged(
        rows,
        frames=frames,
        sales={"item": ["store", "sku"]},
        items={"source": "items", "attributes": "kind", "cluster": "team"},
        costs={"source": "costs", "by": "kind", "service_level": "level", "default": {"over": 2, "under": 3}},
    )
    assert list(result.items("attribute_0").values()) == ["x", "y", None] * 2
    assert set(result.items("own_cluster").values()) == {"5"}
    assert result.costs == dict.fromkeys(result.costs, (2, 3)) | {"1 / a": (0.1, 0.9), "2 / b": (0.2, 0.8)}
    assert result.found("no costs of their own")[0] == 4


@pytest.mark.parametrize(
    ("terms", "expected"),
    [({"salvage": "left"}, {"a": (2, 6), "b": (3, 7)}), ({"holding": 0.5}, {"a": (0.5, 6), "b": (0.5, 7)})],
)
def test_costs_from_prices_in_the_items_table(terms, expected):
    items = [{"sku": "a", "paid": 4, "left": 2}, {"sku": "b", "paid": 3, "left": None}, {"sku": "c", "paid": None}]
    costs = {"price": 10, "unit_cost": "paid", **terms}
    result = staged(ABC, frames={"items": items}, items={"source": "items"}, costs=costs)
    assert result.costs == expected | {"c": (None, None)}
    assert result.warnings == ["Items with no costs"]


def test_bad_costs_and_attributes_are_refused_together_naming_the_items():
    frames = {
        "costs": [{"sku": sku, "over": over} for sku, over in [("a", 1), ("a", 2), ("b", 0), ("c", -1)]],
        "items": [{"sku": sku, "brand": brand} for sku, brand in ["ax", "ax", "bx", "by"]],
    }
    costs, items = {"source": "costs", "over": "over", "under": 1}, {"source": "items", "attributes": "brand"}
    message = refusal(ABC, frames=frames, costs=costs, items=items)
    assert "items: rows disagree about b." in message
    assert "costs: rows disagree about a." in message
    assert "are not for b, c." in message


def test_costs_that_most_items_lack_or_that_name_no_key_are_refused():
    costs = {"source": "costs", "over": "over", "under": 1}
    assert "most items have none: b, c." in refusal(ABC, frames={"costs": [{"sku": "a", "over": 1}]}, costs=costs)
    assert "no column 'sku'" in refusal(ABC, frames={"costs": [{"code": "a", "over": 1}]}, costs=costs)


@pytest.mark.parametrize("as_file", [False, True])
def test_an_item_whose_wide_row_is_blank_is_kept_with_no_forecast(as_file, tmp_path):
    sheet = [{"sku": "a", "2024-01-01": 1, "2024-01-02": 2}, {"sku": "b"}, {"sku": None}]
    (tmp_path / "sales.csv").write_text("sku,2024-01-01,2024-01-02\nb,,\na,1,2\n")
    result = staged(sheet, sales={"layout": "wide", "source": str(tmp_path / "sales.csv") if as_file else "sales"})
    assert result.items("state") == {"a": "selling", "b": "unlisted"}
    assert result.column("a") == [1, 2]


def test_failed_formulas_do_not_turn_a_column_of_numbers_into_categories():
    rows = [row("a", n, 1, price=price) for n, price in enumerate(["2.5", "#DIV/0!", "3", "#DIV/0!"])]
    assert "'#DIV/0!' is not a number" in refusal(rows, sales={"past": "price"})
