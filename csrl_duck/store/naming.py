"""Settles a clash between the name of one of the user's columns and that of a result column."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from csrl_duck.field import Field

# The result columns of version 0.1.0. No name may be added or dropped, since that would rename someone's key.
_RESERVED_WORDS = """
    achieved actual ambiguity arrival_date baseline_cost baseline_quantity capped change cluster cost cutoff date demand
    description early_stockout_chance ensemble_cost expected expected_cost expected_overstock_cost
    expected_shortage_cost feature features fill_rate fitted_on ideal_quantity intended is_future kind lead_time
    lead_time_demand learner level loss member_cost method minimum note on_hand on_order order_quantity over_cost
    overstock_cost overstock_saving pack_size periods previous_quantity previous_run_id promoted quantile_10 quantile_90
    quantiles quantity rank relative_change review review_demand role rows run_id saving score share_lightgbm
    share_network share_own_model share_recent share_similar_items shortage_cost shortage_saving status step
    stock_on_arrival stockout_chance test_cost test_periods train_cost train_periods under_cost whole
"""
RESERVED = frozenset(_RESERVED_WORDS.split())
_POSTGRES_SYSTEM_COLUMNS = ("cmax", "cmin", "ctid", "tableoid", "xmax", "xmin")


@dataclass(frozen=True)
class Key(Field):
    """A key or an attribute under its public name. `stored_name` finds its values in the store."""

    stored_name: str = ""


def public_keys(keys: Sequence[Field]) -> list[Key]:
    """Keys keep their names, with `item_` before a reserved one. So all tables join on the same names."""
    return [replace(key, stored_name=key.stored_name.lower()) for key in _prefixed(keys, RESERVED)]


def public_attributes(attributes: Sequence[Field], beside: Iterable[str]) -> list[Key]:
    """Attributes give way to the columns `beside` them too."""
    return _prefixed(attributes, RESERVED.union(_POSTGRES_SYSTEM_COLUMNS, map(str.lower, beside)))


def result_name(name: str, keys: Sequence[Field]) -> str:
    """A result column that is not reserved gives way to a key, with `csrl_` before its name."""
    while name in {key.name.lower() for key in keys}:
        name = f"csrl_{name}"
    return name


def _prefixed(fields: Sequence[Field], reserved: frozenset[str]) -> list[Key]:
    taken = {*reserved, *(field.name.lower() for field in fields)}
    named = []
    for field in fields:
        name = field.name
        if name.lower() in reserved:
            while name.lower() in taken:
                name = f"item_{name}"
            taken.add(name.lower())
        named.append(Key(name, field.column, field.type, field.name))
    return named
