"""Reads which place supplies which, and what kits are made of. Both add items that are stocked, but need not sell."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from csrl_duck.config.network import Kits, Network
from csrl_duck.config.section import bare
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError, suggest
from csrl_duck.field import Field
from csrl_duck.pipeline.stage.columns import headers_of, take_columns
from csrl_duck.pipeline.stage.side_tables import read_side_table
from csrl_duck.pipeline.stage.terms import faults
from csrl_duck.sources import Column, Reader

_PLACE_FAULTS = {
    "cycle": "these places supply each other in a circle: {}. One of them must buy from suppliers.",
    "twice": "there are several rows for {}. Keep one for each place.",
}
_KIT_FAULTS = {
    "cycle": "these kits contain themselves: {}. Correct their components.",
    "twice": "there are several rows for {}. Keep one for each kit and component.",
    "units": "a quantity must be above 0, and is not for {}. Correct it.",
}


@dataclass(frozen=True)
class Links:
    """The keys that name a place and a kit, where the config has those."""

    place: Field | None = None
    kit: Field | None = None


def read_links(reader: Reader, keys: tuple[Field, ...]) -> tuple[Links, tuple[Field, ...]]:
    """Leaves `places` and `kit_parts`. A key becomes text if it must, as when stores 1 and 2 have a `depot`."""
    work, config = reader.work, reader.config
    place = _read_places(reader, config.network, keys) if config.network else None
    others = [key for key in keys if key != place]
    if config.network or config.kits:
        work.create("stage/network/lookalikes", keys=others)
    kit = _read_kits(reader, config.kits, others) if config.kits else None
    texts = {}
    for key, table in ((place, "places"), (kit, "kit_parts")):
        if key and work.rows("stage/network/foreign_names", key=key, table=table):
            work.create("stage/network/sales_with_text_key", "raw_sales", key=key)
            texts[key] = replace(key, type="VARCHAR")
    keys = tuple(texts.get(key, key) for key in keys)
    if texts:
        work.create("stage/inputs/item_keys", keys=keys, tables=["raw_sales"])
    return Links(*(texts.get(key, key) if key else None for key in (place, kit))), keys


def add_supplying_items(reader: Reader, links: Links, keys: tuple[Field, ...]) -> None:
    """Leaves `supplying_keys`, and adds them to `item_keys`."""
    work, stock, is_listed = reader.work, reader.config.stock, False
    # A command that needs the stock says what is wrong with it.
    with suppress(InputError):
        is_listed = bool(
            stock
            and stock.given
            and read_side_table(work, reader, stock, keys, [], "raw_stocked", "stock").keys == keys
        )
    work.create("stage/network/supplying_keys", links=links, keys=keys, is_listed=is_listed)
    work.create("stage/inputs/item_keys", keys=keys, tables=["item_keys", "supplying_keys"])


def _read_places(reader: Reader, network: Network, keys: Sequence[Field]) -> Field:
    headers = set(map(bare, headers_of(reader, network, "network")))
    named = [
        key for key in keys if (bare(key.name) == bare(network.place) if network.place else bare(key.name) in headers)
    ]
    if len(named) != 1:
        wrong = (
            f"{network.place!r} is not in sales.item. {suggest(network.place, [key.name for key in keys])}"
            if network.place
            else ""
        )
        raise InputError(f"network.place: {wrong or 'name the key of the sales that is a place, such as a store.'}")
    columns = [Column(named[0].name, "name", "key"), Column(network.supplied_by, "source", "text", optional=True)]
    fields = reader.read(network, columns, "raw_places", "network")
    _close(reader.work, "places", fields, "network", _PLACE_FAULTS)
    return named[0]


def _read_kits(reader: Reader, kits: Kits, keys: Sequence[Field]) -> Field:
    work, kits = reader.work, take_columns(reader, kits, "kits")
    columns = [Column(kits.kit, "name", "key"), Column(kits.component, "source", "key")]
    columns += [Column(kits.quantity, "units", "number")] if kits.quantity else []
    _close(work, "kit_parts", reader.read(kits, columns, "raw_kit_parts", "kits"), "kits", _KIT_FAULTS)
    if not (named := [key for key in keys if not kits.key or bare(key.name) == bare(kits.key)]):
        hint = suggest(kits.key or "", [key.name for key in keys])
        raise InputError(f"kits.key: name the key of the sales that is a product. {hint}")
    return max(named, key=lambda key: work.rows("stage/network/kits_named", key=key)[0])


def _close(work: Workspace, table: str, fields: Sequence[Field], section: str, messages: dict[str, str]) -> None:
    """Leaves the table with every name's sources, however far up."""
    work.create("stage/network/named_links", table=f"raw_{table}", fields={field.column: field for field in fields})
    work.create("stage/network/all_sources", table)
    if problems := faults(work, "link_faults", section, messages, table=table, one_source=table == "places"):
        raise InputError(*problems)
