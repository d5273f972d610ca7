"""Combinations of settings that cannot work."""

import pytest

from csrl_duck.config import parse_config
from csrl_duck.errors import InputError
from tests.staging.staged import settings


@pytest.mark.parametrize(
    ("sections", "words"),
    [
        ({"costs": {}}, "give `over` and `under`"),
        ({"costs": {"over": 1}}, "not over"),
        ({"costs": {"over": 1, "under": 2, "service_level": 0.9}}, "not over with under with service_level"),
        ({"costs": {"price": 3, "unit_cost": 2, "salvage": 1, "holding": 1}}, "salvage with holding"),
        ({"costs": {"over": 0, "under": 2}}, "over is 0, and must be above 0"),
        ({"costs": {"over": True, "under": 2}}, "over must be a number or the name of a column"),
        ({"costs": {"over": float("inf"), "under": 2}}, "over must be a number or the name of a column"),
        ({"costs": {"service_level": 95}}, "between 0 and 1"),
        ({"costs": {"price": 2, "unit_cost": 3}}, "price (2) must be above unit_cost (3)"),
        ({"costs": {"price": 4, "unit_cost": 3, "salvage": 3}}, "unit_cost (3) must be above salvage (3)"),
        ({"costs": {"over": "o", "under": 2}}, "Give costs.source"),
        ({"costs": {"source": "c", "over": "o", "under": 2, "by": "kind"}}, "needs an [items] table"),
        ({"costs": {"source": "c", "service_level": "s", "default": {"service_level": "t"}}}, "takes numbers"),
        ({"sales": {"source": None}}, "give `source`"),
        ({"sales": {"known": "Units"}}, "'units' is named more than once"),
        ({"sales": {"past": "price", "aggregate": {"prize": "mean"}}}, "Did you mean 'price'?"),
        ({"sales": {"past": "price"}, "plans": {"source": "p", "known": "price"}}, "'price' is named more than once"),
        ({"sales": {"available": "ok"}, "availability": {"source": "f"}}, "given twice"),
        ({"sales": {"item": ["store", "sku"]}, "items": {"source": "i", "item": "code"}}, '{ sku = "code" }'),
        ({"items": {"attributes": "brand"}}, "items: give `source`"),
        ({"plans": {"source": "p", "known": "price", "missing": {"promo": "zero"}}}, "not in `known`"),
        ({"plans": {"source": "p", "known": "price", "missing": "nought"}}, 'must be "carry" or "zero"'),
        ({"forecast": {"horizon": 100_000}}, "forecast.horizon"),
    ],
)
def test_an_impossible_config_is_refused(sections, words):
    with pytest.raises(InputError) as caught:
        parse_config(settings(**sections))
    [problem] = caught.value.problems
    assert words in problem


def test_the_configs_folder_is_not_a_key():
    with pytest.raises(InputError, match="unknown key 'folder'") as refused:
        parse_config({"folder": "elsewhere"})
    assert str(refused.value).count("folder") == 1
