"""Reads and checks the terms of suppliers and of routes, and the days on which suppliers are shut."""

from typing import TypeVar

import pyarrow as pa

from csrl_duck.config.network import Network
from csrl_duck.config.section import bare
from csrl_duck.config.stock import Deliveries, SupplierClosures, Suppliers, weekday_bits
from csrl_duck.frequency import Frequency
from csrl_duck.pipeline.findings import errors
from csrl_duck.pipeline.stage.columns import headers_of, note_unused, spare, take_columns, with_columns
from csrl_duck.pipeline.stage.terms import periods_per_unit, term_faults
from csrl_duck.sources import Column, Reader

D = TypeVar("D", bound=Deliveries)

_DAYS = ("order_days", "delivery_days")
MAX_CLOSURE_DAYS = 366


def read_suppliers(
    reader: Reader, settings: Suppliers, in_stock: str | None, frequency: Frequency
) -> tuple[Suppliers, list[str]]:
    """Leaves `suppliers`. Returns the section with its columns, and what is wrong. `in_stock` is the stock's column."""
    is_shared = in_stock and bare(in_stock) in map(bare, headers_of(reader, settings, "suppliers"))
    key = settings.supplier or (in_stock if in_stock and is_shared else "supplier")
    named = settings.model_copy(update={"supplier": key}) if settings.given else settings
    return _read_deliveries(reader, named, key, "suppliers", "suppliers", frequency)


def read_routes(reader: Reader, network: Network, place: str, frequency: Frequency) -> tuple[list[str], list[str]]:
    """Leaves `routes`: the terms of each place's transfers. Returns those that are columns, and what is wrong."""
    network = network.model_copy(update={"place": place})
    network, problems = _read_deliveries(reader, network, place, "network", "routes", frequency)
    note_unused(reader, network, "network", headers_of(reader, network, "network"))
    return [column.alias for column in _terms(network)], problems


def _read_deliveries(
    reader: Reader, settings: D, key: str, section: str, table: str, frequency: Frequency
) -> tuple[D, list[str]]:
    work, stated, fields, texts, problems = reader.work, settings, {}, set(), []
    if settings.given:
        settings = with_columns(reader, settings, section, spare(headers_of(reader, settings, section), settings))
        read = reader.read(settings, [Column(key, "supplier", "key"), *_terms(settings)], "raw_suppliers", section)
        fields = {field.column: field for field in read}
    for term in _DAYS:
        found = work.table("raw_suppliers").select(f"{term}::varchar").fetchall() if term in fields else []
        cells = {text for (text,) in found if text}
        if cells and not getattr(stated, term) and all(text.strip().removesuffix(".0").isdigit() for text in cells):
            name = getattr(settings, term)
            problems.append(
                f"{section}: {name!r} holds plain numbers. If they are weekdays, with Monday as 1, write "
                f'{term} = "{name}"; if they are the days until delivery, write lead_time = "{name}".'
            )
        texts |= cells | {getattr(settings, term) or ""}
    bits = {"written": pa.array(list(texts), pa.string()), "bits": pa.array(map(weekday_bits, texts), pa.int32())}
    work.load("weekday_lists", pa.table(bits))
    converted = periods_per_unit(settings, frequency)
    work.create("stage/stock/suppliers", table, settings=settings, fields=fields, periods_per_unit=converted)

    days = (
        f"{section}: these are not weekdays: {{}}. Write days such as 'Mon, Thu' or 'Mon-Fri', or leave the cell empty."
    )
    twice = f"{section}: there are several rows for {{}}. Keep one for each."
    return settings, problems or [
        *term_faults(work, table, section, settings.columns, settings.allowed),
        *errors(work, "repeated_suppliers", twice, table=table),
        *errors(work, "unreadable_weekdays", days, table=table),
    ]


def read_closures(reader: Reader, given: SupplierClosures | None) -> list[str]:
    """Leaves `supplier_closures`, and returns what is wrong with them."""
    fields = {}
    if given:
        given = take_columns(reader, given, "supplier_closures")
        columns = [Column(given.start, "first_day", "date")]
        columns += [Column(given.end, "last_day", "date", optional=True)] if given.end else []
        columns += [Column(given.supplier, "supplier", "text", optional=True)] if given.supplier else []
        fields = {field.column: field for field in reader.read(given, columns, "raw_closures", "supplier_closures")}
    reader.work.create("stage/stock/supplier_closures", fields=fields)
    odd = f"supplier_closures: a closure must last from 1 to {MAX_CLOSURE_DAYS} days. Correct the dates of {{}}."
    return errors(reader.work, "odd_closures", odd, most=MAX_CLOSURE_DAYS) if given else []


def _terms(settings: Deliveries) -> list[Column]:
    days = {term: name for term in _DAYS if (name := getattr(settings, term)) and not weekday_bits(name)}
    return [
        Column(name, term, "text" if term in days else "number") for term, name in (settings.columns | days).items()
    ]
