"""Reads the sales, and sees to it that each line is one: not cancelled, dated, and in its item's own unit."""

import re
from collections.abc import Sequence
from math import ceil
from typing import Literal, NamedTuple

from csrl_duck.config.inputs import Sales
from csrl_duck.config.section import bare, fold, words
from csrl_duck.engine.templates import identifier
from csrl_duck.errors import InputError
from csrl_duck.field import Field
from csrl_duck.pipeline.findings import errors
from csrl_duck.pipeline.stage.columns import headers_of
from csrl_duck.pipeline.stage.side_tables import read_side_table
from csrl_duck.sources import Column, Reader, spellings
from csrl_duck.sources.findings import Findings
from csrl_duck.sources.header import unique

Kind = Literal["mark", "movement", "status", "unit"]
"""Any value in a `mark` undoes the sale. A `movement` says what a line is, and a `status` how it ended."""

# The patterns are on the lower-case words of a name or a value. Of the kinds, the first that fits holds.
_UNDONE = r"cancel|void|storn|annul|anula|iptal|batal|отмен|аннул|取消|作废|キャンセル|취소"
_NAMES: dict[Kind, str] = {
    "mark": rf"^(?!.*(amount|total|value|price|qty|quantity|status|fee|by\b)).*({_UNDONE}|refunded|deleted)",
    "movement": r"\b(movement|mvt|transaction|txn|voucher|document|doc|entry|event|record) ?(type|kind)\b"
    r"|^(movement|bewegungsart|belegart)$|\btip[eo] de (mov|doc)|\btype de (mouvement|document)",
    "status": r"status|\b(state|type|estado|[eé]tat|statut|stato|situa[cç][aã]o|durum)\b|статус|状态|상태",
    "unit": r"^((base|sales|order) )?(u ?o ?m|units?( of \w+)?)$"
    r"|^(\w*einheit|unidade?|unit[eé]|unità|eenheid|ед изм|单位)$",
}
TELLING_NAMES = (
    rf"{_UNDONE}|refunded|deleted|stat|tat|estado|situa|durum|typ|tip|kind|mov|art$|uni|uom|einheit|eenheid|[^ -~]"
)
"""A looser test of a name that DuckDB can run."""
_VALUES = {
    "undone": rf"{_UNDONE}|refunded|credit (note|memo)|gutschrift|quotation"
    r"|^(wc )?(refund|return|returned|failed|declined|rejected|draft|quote|deleted|abandoned)$",
    "plain_sale": r"^(sales?|order|invoice)$",
    "hedged": r"partial|^(not|non|no|nicht)\b|^un[cv]",
    "sale": r"\b(sales?|sold|order|invoice|payment|pos|shipment|verkauf|rechnung|venta|vente|venda)\b",
}
# A mark on more of the units than this says something else, as `free cancellation` would.
_MOST_MARKED = 0.5


class Value(NamedTuple):
    text: str | None
    """For a mark, `filled` stands for every value that is not empty or a no."""
    verdict: Literal["sale", "no sale", "unsure"]
    units: float


class Telling(NamedTuple):
    """A column that says whether a line is a sale."""

    name: str
    kind: Kind
    values: list[Value]

    def having(self, *verdicts: str) -> list[Value]:
        return [value for value in self.values if value.verdict in verdicts and value.units]

    @property
    def leaves_a_choice(self) -> bool:
        """One kind of movement is no choice."""
        return bool(self.having("unsure")) and len(self.having("sale", "unsure")) > 1


def kind_of(name: str) -> Kind | None:
    return next((kind for kind, pattern in _NAMES.items() if re.search(pattern, words(name))), None)


def read_sale_lines(
    reader: Reader, columns: Sequence[Column], statuses: Sequence[str] = ()
) -> tuple[list[Field], list[Telling]]:
    """Leaves `raw_sales`, with `unit` if a column gives it. Also returns the columns that cast doubt on some lines.

    `statuses` are further columns to look at, whatever their names.
    """
    work, sales = reader.work, reader.config.sales
    header = unique(headers_of(reader, sales, "sales")) if sales.where or sales.layout == "long" else []
    taken = set(map(bare, (*sales.item, sales.date, sales.demand, *sales.ignore)))
    free = [name for name in header if bare(name) not in taken and sales.layout == "long"]
    kinds: dict[str, Kind] = {name: kind_of(name) or "status" for name in free if kind_of(name) or name in statuses}
    unit = sales.unit or next((name for name, kind in kinds.items() if kind == "unit"), None)
    raw = [name for name in header if kinds.get(name, "unit") != "unit" or _is_in(name, sales.where)]
    looked_at = [Column(name, f"raw_{number}", "raw") for number, name in enumerate(raw)]
    others = [Column(name, alias, "text") for name, alias in ((unit, "unit"), (sales.time, "time")) if name]
    fields = reader.read(sales, [*columns, *others, *looked_at], "raw_sales", "sales", sales.where)
    tellings = [
        _described(reader, column, kinds[column.name])
        for column in looked_at
        if kinds.get(column.name, "unit") != "unit"
    ]
    for alias in [*(column.alias for column in looked_at), *["time"] * bool(sales.time)]:
        work.db.execute(f"alter table raw_sales drop column {identifier(alias)}")
    _turn_ledger(reader)
    _drop_undated(reader)
    return fields[: len(columns) + bool(unit)], [telling for telling in tellings if _doubts(telling, sales)]


def note_doubts(reader: Reader, tellings: Sequence[Telling]) -> None:
    for telling in tellings:
        doubted = telling.having("no sale", "unsure")
        examples = [f"{value.text or 'empty'}: {value.units:,.0f} units" for value in doubted]
        action = "counted as sales; leave them out with sales.where, or else list the column in sales.ignore"
        finding = f"units that {telling.name} says may be no sales"
        Findings(reader.work, "sales").note(
            finding, ceil(sum(abs(value.units) for value in doubted)), examples, action, "warning"
        )


def convert_units(reader: Reader, keys: Sequence[Field], fields: Sequence[Field]) -> None:
    """Needs `item_keys`. An item may have one unit that the table lacks, which is then its own."""
    work, config = reader.work, reader.config
    if not (unit := next((field for field in fields if field.column == "unit"), None)):
        if config.units:
            raise InputError("[units] needs sales.unit, the column of the sales that has each row's unit.")
        return
    side = None
    if config.units:
        columns = [Column(config.units.unit, "unit", "text"), Column(config.units.factor, "factor", "number")]
        side = read_side_table(work, reader, config.units, keys, columns, "raw_units", "units", keyless=True)
    work.create("stage/inputs/unit_factors", keys=keys, side=side)
    mixed = (
        f"sales: {unit.name!r} has different units of measure for one item, which cannot be added up: {{}}. "
        "Set units.source to a table with one row for each `unit` and its `factor`, such as Dozen,12, and any keys "
        "that it depends on. If the quantities are all in one unit already, list the column in sales.ignore."
    )
    if problems := errors(work, "mixed_units", mixed, keys=keys):
        raise InputError(*problems)
    if side:
        price = next((f for f in fields if fold(f.name) == fold(config.sales.price or "") and f.type == "DOUBLE"), None)
        work.create("stage/inputs/converted_sales", "raw_sales", keys=keys, price=price)
    work.db.execute("alter table raw_sales drop column unit")


def _is_in(name: str, condition: str | None) -> bool:
    return fold(name.replace('"', '""')) in fold(condition or "")


def _described(reader: Reader, column: Column, kind: Kind) -> Telling:
    is_type = kind == "status" and bool(re.search(r"\btype\b", words(column.name)))
    rows = reader.work.rows(
        "stage/inputs/line_values", column=column, kind=kind, is_type=is_type, patterns=_VALUES, words=spellings
    )
    return Telling(column.name, kind, [Value(*row) for row in rows])


def _doubts(telling: Telling, sales: Sales) -> bool:
    undone = telling.having("no sale")
    if telling.kind == "mark":
        return 0 < sum(value.units for value in undone) <= _MOST_MARKED * sum(value.units for value in telling.values)
    return bool(undone or (telling.leaves_a_choice and not _is_in(telling.name, sales.where)))


def _turn_ledger(reader: Reader) -> None:
    """A stock ledger writes what leaves as negative, and a return as positive."""
    [(rows,)] = reader.work.db.execute(
        "select if(sum(demand) < 0 and sum(sign(demand)) < 0, count(*), 0) from raw_sales"
    ).fetchall()
    if rows:
        reader.work.db.execute("update raw_sales set demand = -demand")
        action = "read as a stock ledger, in which a sale is negative"
        Findings(reader.work, "sales").note(
            "rows that mostly have negative units", rows, [reader.config.sales.demand], action
        )


def _drop_undated(reader: Reader) -> None:
    undated = "from raw_sales where date is null and demand is not null"
    [(rows, units)] = reader.work.db.execute(f"select count(*), sum(demand) {undated}").fetchall()
    if rows:
        reader.work.db.execute(f"delete {undated}")
        action = f"left out, with their {units:,.10g} units"
        Findings(reader.work, "sales").note("rows with no date", rows, [reader.config.sales.date], action, "warning")
