"""Reads and checks the user's stock and open orders, and puts each supplier's terms beside its items."""

import re
from collections.abc import Sequence
from datetime import date
from difflib import get_close_matches

from csrl_duck.config import Config
from csrl_duck.config.section import bare, words
from csrl_duck.config.stock import AMOUNT, OF_THE_SHELF, Stock, Suppliers
from csrl_duck.engine.steps import run
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError
from csrl_duck.pipeline.findings import Kinds, errors, note_kinds, note_sources
from csrl_duck.pipeline.stage.columns import (
    headers_of,
    named_for,
    note_unused,
    spare,
    take_columns,
    telling_of_taken,
    with_columns,
)
from csrl_duck.pipeline.stage.inputs import Inputs
from csrl_duck.pipeline.stage.lead_times import read_receipts
from csrl_duck.pipeline.stage.side_tables import SideTable, read_side_table
from csrl_duck.pipeline.stage.suppliers import read_closures, read_routes, read_suppliers
from csrl_duck.pipeline.stage.terms import faults, periods_per_unit, term_faults
from csrl_duck.sources import Column, Reader
from csrl_duck.timeline import Timeline

# A date that is not a batch's own may be that of a count.
_DATED = re.compile(
    r"^(?!.*(receiv|receipt|deliver|arriv|manufact|produc|batch|lot))"
    r".*\b(date|day|as of|week|month|period|timestamp|snapshot)\b"
)
_LINK_FINDINGS: Kinds = {
    "unknown_place": ("warning", "Places in the network with no sales or stock", "Not used. Check their names."),
    "outside": ("warning", "Places that are not in the network", "They buy from suppliers. Give each a row."),
    "unsupplied": (
        "warning",
        "Items that no place further up has in stock",
        "They are bought, from no named supplier. Give the warehouse a row of stock for each, even if it has 0.",
    ),
    "direct": (
        "info",
        "Items that come straight from their supplier",
        "No place further up has a row of stock for them.",
    ),
    "unknown_kit": ("info", "Kits that have never been sold", "Not used."),
    "incomplete": (
        "warning",
        "Kits with a component that has no row of stock",
        "That is not ordered. A kit with none is ordered whole.",
    ),
    "counted_kit": (
        "warning",
        "Kits with stock of their own",
        "Not counted, nor are their open orders. Add their components instead.",
    ),
}
_FAULTS = {
    "rows": "the rows of one item disagree about {}. Its rows are shelves or batches, which share their terms and "
    "the day of their count. Correct them, or keep the right ones with a `query`.",
    "on_order": "every row of {} has the same units on order. They may be one order or several, so give them in one "
    "row for each item, or in [open_orders].",
    "products": "the items table has rows that disagree about the terms of {}. Keep one row for each.",
    "twice": "every row is there twice, as for {}. Remove the copies, or add a column that names each shelf or batch.",
    "unpacked": "a quantity is measured in packs, but there is no pack_size for {}. Give it, with 1 for single units.",
    "life": "life_left is more than shelf_life. Correct the rows of {}.",
    "unvalued": "a budget or a supplier's minimum_value needs each item's unit cost, and there is none for {}. "
    "Set stock.unit_cost, or state the costs with price and unit_cost.",
}


def read_stock(
    inputs: Inputs, config: Config, stock: Stock, timeline: Timeline, as_of: date | None
) -> tuple[Stock, list[SideTable]]:
    """Leaves `stock_rows`, `stock` and `open_orders`. Returns the section with its columns, and the tables read."""
    frequency = timeline.periods.frequency
    work = inputs.tables.about(inputs, config, timeline, frequency)
    with Reader(work, config, inputs.frames) as reader:
        headers = headers_of(reader, stock, "stock")
        of_products = headers_of(reader, config.items, "items") if inputs.items else []
        stated, stock = stock, _with_columns(reader, stock, headers, of_products)
        with telling_of_taken(stated, stock, "stock"):
            own, products = _read_terms(reader, stock, inputs, headers, of_products)
        coming = _read_open_orders(reader, inputs)
        suppliers, problems = read_suppliers(reader, config.suppliers or Suppliers(), stock.supplier, frequency)
        problems += read_closures(reader, config.supplier_closures)
        of_places: list[str] = []
        if config.network and inputs.links.place:
            of_places, wrong = read_routes(reader, config.network, inputs.links.place.name, frequency)
            problems += wrong
        # With no lead time anywhere, a column that was not understood is likely to hold it.
        timed = stock.lead_time is not None or suppliers.lead_time is not None or bool(config.receipts)
        for section, table in (("stock", stock), ("suppliers", suppliers)):
            note_unused(reader, table, section, headers_of(reader, table, section), "info" if timed else "warning")
        tables = {"given": own, "products": products}
        cells = {field.column: (name, field) for name, side in tables.items() if side for field in side.fields}
        converted = periods_per_unit(stock, frequency)
        work.create("stage/stock/stock_rows", settings=stock, tables=tables, cells=cells, periods_per_unit=converted)
        work.create("stage/network/item_links")
        read_receipts(reader, inputs, config.receipts)
    work.create(
        "stage/stock/stock",
        cells=cells,
        costs=config.costs,
        named=suppliers.given,
        of_places=of_places,
        as_of=as_of or date.max,
    )
    if config.network:
        work.create("stage/network/aged_stock", "stock")
    run(work, "stage/network/draws", "stage/network/supply_lines")
    work.create("stage/stock/open_orders", coming=coming, open_orders=config.open_orders)
    note_sources(work)
    with telling_of_taken(stated, stock, "stock"):
        if problems := problems + _problems(work, config, stock, headers):
            raise InputError(*problems)
    if inputs.links.place or inputs.links.kit:
        unknown = {"unknown_source": "{} supplies others, but has no row here or in the stock. Check the name."}
        if problems := faults(work, "link_doubts", "network", unknown):
            raise InputError(*problems)
        note_kinds(work, "link_doubts", _LINK_FINDINGS)
    return stock, [table for table in (own, coming) if table]


def gives_open_orders(config: Config, stock: Stock) -> bool:
    """Then those are the truth, and the order log adds nothing. `stock` has the columns that were found for it."""
    return bool(config.open_orders) or "on_order" in stock.model_fields_set


def _with_columns(reader: Reader, stock: Stock, headers: Sequence[str], of_products: Sequence[str]) -> Stock:
    """The stock table comes first, and then the items table for what describes a product."""
    config = reader.config
    others = [*config.sales.item, *config.simulation.columns.values()]
    if config.open_orders:  # Those are the truth, and the stock's column is their sum.
        stock = stock.model_copy(update={"on_order": 0.0})
        stock = stock.model_copy(update={"ignore": (*stock.ignore, *named_for(stock, "on_order", headers))})
    # The stock's own unit cost may be that of a case.
    priced = ("unit_cost",) if config.costs.unit_cost is not None else ()
    stock = with_columns(reader, stock, "stock", spare(headers, stock, others), without=priced)
    if not config.items.same_rows(config.sales):
        offered = spare(spare(of_products, config.items, [*others, *headers]), stock)
        stock = with_columns(reader, stock, "stock", offered, without=(*OF_THE_SHELF, *priced))
    return stock


def _read_terms(
    reader: Reader, stock: Stock, inputs: Inputs, headers: Sequence[str], of_products: Sequence[str]
) -> tuple[SideTable | None, SideTable | None]:
    """Those in the stock table, and those in the items table."""
    work, config = reader.work, reader.config
    columns = [Column(name, term, "number") for term, name in stock.columns.items()]
    columns += [Column(stock.counted_on, "counted_on", "date")] if isinstance(stock.counted_on, str) else []
    columns += [Column(stock.expires, "expires", "date", optional=True)] if stock.expires else []
    columns += [Column(stock.orderable, "orderable", "flag")] if isinstance(stock.orderable, str) else []
    columns += [Column(stock.description, "description", "text")] if stock.description else []
    only_there = set(map(bare, of_products)) - set(map(bare, headers))
    # A name that is nearly a column's is a slip, for the reader to point out. Any other is the one supplier's.
    supplier = stock.supplier or ""
    if supplier and (bare(supplier) in only_there or get_close_matches(bare(supplier), map(bare, headers), cutoff=0.8)):
        columns.append(Column(supplier, "supplier", "text"))
    elif config.suppliers and config.suppliers.given and not stock.supplier:
        raise InputError("stock: [suppliers] needs each item's supplier. Name that column in stock.supplier.")
    theirs = [column for column in columns if bare(column.name) in only_there and column.alias not in OF_THE_SHELF]
    ours = [column for column in columns if column not in theirs]
    if ours and not stock.given:
        raise InputError(f"stock.{ours[0].alias}: the items have no column {ours[0].name!r}. Give stock.source.")
    own = read_side_table(work, reader, stock, inputs.keys, ours, "raw_stock", "stock") if stock.given else None
    if own and stock.columns.keys() & {"on_hand", "on_order"}:
        _require_every_key(config, own)
    if not theirs:
        return own, None
    return own, read_side_table(work, reader, config.items, inputs.keys, theirs, "raw_product_terms", "items")


def _read_open_orders(reader: Reader, inputs: Inputs) -> SideTable | None:
    if not reader.config.open_orders:
        return None
    given = take_columns(reader, reader.config.open_orders, "open_orders")
    columns = [Column(given.quantity, "quantity", "number")]
    columns += [Column(given.ordered, "ordered", "date", optional=True)] if given.ordered else []
    is_dated = "due" in given.model_fields_set or "due" in map(bare, headers_of(reader, given, "open_orders"))
    columns += [Column(given.due, "due", "date", optional=bool(given.ordered))] if is_dated or not given.ordered else []
    side = read_side_table(reader.work, reader, given, inputs.keys, columns, "raw_open_orders", "open_orders")
    _require_every_key(reader.config, side)
    return side


def _problems(work: Workspace, config: Config, stock: Stock, headers: Sequence[str]) -> list[str]:
    converted = {term: f"{term}, in periods," for term in stock.times if stock.days_in(term)}
    problems = term_faults(work, "stock_rows", "stock", converted | stock.columns, stock.allowed)
    unused = spare(headers, stock, config.sales.item)
    dates = [name for name in unused if _DATED.search(words(name))]
    dated = (
        f"{''.join(dates[:1])!r} may date counts on different days, which must not be added up, for {{}}. Keep the "
        "latest with a `query`; or if the rows are batches, name that column in `expires`, or list it in `ignore`."
    )
    sections = (stock, config.open_orders, config.simulation)
    facts = {
        "dated": bool(dates),
        "told_apart": bool(unused or stock.ignore),
        "in_packs": any("packs" in section.measured_in.values() for section in sections if section),
    }
    problems += faults(work, "stock_faults", "stock", _FAULTS | {"dated": dated}, budget=stock.budget, **facts)
    if config.open_orders:
        quantity = {"quantity": config.open_orders.quantity}
        problems += term_faults(work, "open_orders", "open_orders", quantity, {"quantity": AMOUNT})
        empty = "open_orders: the quantity is empty for {}. Fill it in, or remove the row."
        problems += errors(work, "empty_open_orders", empty)
    return problems


def _require_every_key(config: Config, side: SideTable) -> None:
    if absent := side.lacks(config.sales.item):
        raise InputError(
            f"{side.section}: the table has no column {absent[0]!r}, so the same units would count for several items. "
            f'If it has another name there, write item = {{ {absent[0]} = "its name" }}.'
        )
