"""Works out `sales.where`: which lines of an export are sales."""

from collections.abc import Sequence

from csrl_duck.engine.templates import identifier, text
from csrl_duck.pipeline.stage.sale_lines import Telling, Value, read_sale_lines
from csrl_duck.sources import Column, Reader
from csrl_duck.sources.guessing.profile import Profile, Rows
from csrl_duck.sources.guessing.questions import Interview, Settings
from csrl_duck.sources.spellings import NO

_MOST_STATUSES = 20


def guess_where(
    reader: Reader, rows: Rows, keys: Sequence[Profile], columns: Sequence[Profile], interview: Interview
) -> tuple[Settings, list[str]]:
    """Also returns each value of the columns that tell, with its units. `columns` have no role yet."""
    sales = reader.config.sales
    read = [Column(sales.date, "date", "date"), Column(sales.demand, "demand", "number")]
    read += [Column(key.name, key.alias, "text") for key in keys]
    # What never changes for an item describes it, as the category `Draft` would.
    rows = rows.having(*keys)
    worded = [c for c in columns if not (c.is_number or c.is_date) and c.different <= _MOST_STATUSES]
    _, tellings = read_sale_lines(reader, read, [c.name for c in worded if not (keys and rows.fix(keys, c))])
    by_name = {column.name: column for column in columns}
    tellings = [telling for telling in tellings if telling.name in by_name]
    shown = [f"{each.name}: {', '.join(map(_with_units, each.values))}" for each in tellings]
    cells = {each.name: _of_order(rows, by_name[each.name], columns) for each in tellings}
    conditions = [
        _without_undone(each, cells[each.name], rows.values(by_name[each.name]))
        for each in tellings
        if each.having("no sale")
    ]
    if unsure := next((each for each in tellings if each.leaves_a_choice), None):
        # In a ledger, what leaves is negative.
        choices = sorted(
            unsure.having("sale", "unsure"), key=lambda each: (each.verdict != "sale", each.units > 0, -abs(each.units))
        )
        options: dict[str, Settings] = {
            f"only {_with_units(value)}": {
                "where": " and ".join([*conditions, f"{cells[unsure.name]} in ({text(value.text or '')})"])
            }
            for value in choices
        }
        options["all of them"] = {"ignore": [*sales.ignore, unsure.name]} | (
            {"where": " and ".join(conditions)} if conditions else {}
        )
        return interview.ask(
            f"Which values of {unsure.name} are sales? For several, list them in `where`.", options
        ), shown
    return _without_nameless(reader, keys, conditions, interview), shown


def _without_nameless(reader: Reader, keys: Sequence[Profile], conditions: list[str], interview: Interview) -> Settings:
    """Lines with no item may be fees, tips or an order's total. But they may be sales, so the user decides."""
    for key in keys:
        nameless = (
            f"select count(*), coalesce(sum(demand), 0) from raw_sales where date is not null and {key.alias} is null"
        )
        [(lines, units)] = reader.work.db.execute(nameless).fetchall()
        if lines:
            where = " and ".join([*conditions, *(f"{identifier(each.name)} is not null" for each in keys)])
            question = (
                f"{lines:,} lines with {units:,.10g} units have no {key.name}. If they are no sales, leave them out."
            )
            return interview.ask(question, {"leaving them out": {"where": where}}) if units else {"where": where}
    return {"where": " and ".join(conditions)} if conditions else {}


def _with_units(value: Value) -> str:
    return f"{value.text or 'empty'} ({value.units:,.10g} units)"


def _without_undone(telling: Telling, cell: str, written: Sequence[str]) -> str:
    if telling.kind != "mark":
        undone = ", ".join(text(value.text or "") for value in telling.having("no sale"))
        return f"coalesce({cell}::varchar, '') not in ({undone})"
    unmarked = sorted({each.lower() for each in written if each.lower() in (*NO, "0")})
    return (
        f"coalesce({cell}::varchar, '') in ({', '.join(map(text, ['', *unmarked]))})" if unmarked else f"{cell} is null"
    )


def _of_order(rows: Rows, column: Profile, columns: Sequence[Profile]) -> str:
    """The column's value for a line. Some exports say all about an order on its first line alone."""
    lines = rows.count()

    def once_in_each(order: Profile, other: Profile) -> bool:
        return rows.having(other).count() == rows.having(other).count(order)

    def is_order(order: Profile) -> bool:
        orders = rows.count(order)
        if not rows.having(order).count() == lines > orders > 1 or rows.recurs(order):
            return False
        return any(rows.having(other).count() == orders and once_in_each(order, other) for other in columns)

    if rows.having(column).count() < lines:
        for order in columns:
            if once_in_each(order, column) and is_order(order):
                return f"max({identifier(column.name)}) over (partition by {identifier(order.name)})"
    return identifier(column.name)
