"""Reads all of the user's tables, once a run. Nothing here depends on the origin."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import date

import pyarrow as pa

from csrl_duck.config import Config
from csrl_duck.config.inputs import Items, Plan, Verdicts
from csrl_duck.config.source import Source
from csrl_duck.config.table import Table
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError
from csrl_duck.field import Field, feed_fields
from csrl_duck.pipeline.findings import errors
from csrl_duck.pipeline.model_table import ModelTable
from csrl_duck.pipeline.stage.columns import (
    headers_of,
    note_unused,
    spare,
    take_columns,
    telling_of_taken,
    with_columns,
)
from csrl_duck.pipeline.stage.network import Links, add_supplying_items, read_links
from csrl_duck.pipeline.stage.overrides import read_overrides
from csrl_duck.pipeline.stage.sale_lines import convert_units, note_doubts, read_sale_lines
from csrl_duck.pipeline.stage.side_tables import SideTable, read_side_table
from csrl_duck.sources import Column, Reader
from csrl_duck.sources.spacing import own_grid
from csrl_duck.timeline import Grid

# Sales with no key column are one item, which takes the name of the demand column.
_LONE_KEY = Field("item", "key_0", "VARCHAR")
_MOST_PERIODS = 5000


@dataclass
class Inputs:
    """What was read. The sales are in the table `raw_sales`, and every item in `item_keys`.

    The tables `remembered_*` are empty until a job fills them from its database.
    """

    tables: Workspace
    frames: Mapping[str, pa.Table] | None
    keys: tuple[Field, ...]
    covariates: tuple[Field, ...]
    """The known and past columns of the sales."""
    attributes: tuple[Field, ...] = ()
    groups: tuple[Field, ...] = ()
    """The columns of the items table by which costs are given."""
    items: SideTable | None = None
    costs: SideTable | None = None
    availability: SideTable | None = None
    verdicts: SideTable | None = None
    overrides: tuple[Field, ...] = ()
    """The keys and attributes by which the overrides choose items."""
    stocked_launches: bool = False
    """The table of that name lists the stores in which the stock puts each new product."""
    links: Links = field(default_factory=Links)
    calendar: Grid | None = None
    plans: list[tuple[Plan, SideTable]] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """Why any side table could not be read."""
    model: ModelTable | None = None
    """A stored model, which takes the place of a fit."""

    @property
    def feeds(self) -> tuple[Field, ...]:
        return feed_fields(self.keys, self.attributes)

    @property
    def launches_lack_a_key(self) -> bool:
        """The items table can announce new products, but not in which stores."""
        items = self.items
        return bool(items and items.keys != self.keys and (items.has("launch") or items.has("alike")))


def read_inputs(
    work: Workspace, config: Config, frames: Mapping[str, pa.Table] | None = None, model: ModelTable | None = None
) -> Inputs:
    inputs = read_readable(work, config, frames)
    if inputs.problems:
        raise InputError(*inputs.problems)
    return replace(inputs, model=model)


def read_readable(work: Workspace, config: Config, frames: Mapping[str, pa.Table] | None = None) -> Inputs:
    """Goes on without a side table that cannot be read, so that all problems are found in one attempt."""
    work.progress.step("Reading the data")
    with Reader(work, config, frames) as reader:
        try:
            inputs = read_sales(work, reader, config)
        except InputError as error:
            raise InputError(*error.problems, *_problems_beside(work, reader, config)) from None
        if config.network or config.kits:
            inputs.links, inputs.keys = read_links(reader, inputs.keys)
        _read_side_tables(work, reader, config, inputs)
    work.create("stage/inputs/raw_sales", keys=inputs.keys)
    work.create("stage/inputs/raw_item_facts", inputs=inputs)
    work.create("stage/inputs/raw_item_costs", side=inputs.costs, costs=config.costs)
    work.execute("store/memory/blank")
    return inputs


def read_sales(work: Workspace, reader: Reader, config: Config, others: Sequence[Column] = ()) -> Inputs:
    """Leaves `raw_sales`, with the keys still in it, and `item_keys`."""
    sales = config.sales
    keys = [Column(name, f"key_{i}", "key") for i, name in enumerate(sales.item)]
    covariates = [Column(name, f"covariate_{i}", "covariate") for i, name in enumerate(sales.known + sales.past)]
    # In a wide sheet the cells go to the first number, which must be demand.
    columns = [*keys, Column(sales.date, "date", "date"), Column(sales.demand, "demand", "number"), *covariates]
    columns += [Column(sales.available, "available", "flag")] if sales.available else []
    fields, doubts = read_sale_lines(reader, [*columns, *others])
    note_doubts(reader, doubts)
    inputs = Inputs(work, reader.frames, _named(fields, "key") or (_LONE_KEY,), _named(fields, "covariate"))
    if not keys:
        work.create("stage/inputs/lone_item_sales", "raw_sales", rows="raw_sales", key=_LONE_KEY, name=sales.demand)
    work.create("stage/inputs/item_keys", keys=inputs.keys, tables=["raw_sales"])
    convert_units(reader, inputs.keys, fields)
    return inputs


def _problems_beside(work: Workspace, reader: Reader, config: Config) -> list[str]:
    """What is wrong with the side tables, when there are no sales to match them to."""
    keys = tuple(Field(name, f"key_{i}", "VARCHAR") for i, name in enumerate(config.sales.item)) or (_LONE_KEY,)
    work.load("item_keys", pa.table({key.column: pa.array([], pa.string()) for key in keys}))
    inputs = Inputs(work, reader.frames, keys, ())
    _read_side_tables(work, reader, config, inputs)
    return inputs.problems


def _read_side_tables(work: Workspace, reader: Reader, config: Config, inputs: Inputs) -> None:
    keys = inputs.keys
    if config.items.given:
        with noting(inputs.problems):
            # Where the sales serve as the items table, a column `end` is as likely to end a week.
            items = (
                config.items if config.items.same_rows(config.sales) else take_columns(reader, config.items, "items")
            )
            with telling_of_taken(config.items, items, "items"):
                columns = _item_columns(config, items)
                inputs.items = read_side_table(work, reader, items, keys, columns, "raw_items", "items")
            inputs.attributes, inputs.groups = (_named(inputs.items.fields, kind) for kind in ("attribute", "group"))
            _add_items(work, keys, inputs.items)
            _add_stocked_launches(work, reader, inputs)
    for number, plan in enumerate(config.plans):
        columns = [Column(plan.date or config.sales.date, "date", "date")]
        columns += [Column(name, f"planned_{i}", "covariate") for i, name in enumerate(plan.known)]
        section = f"plans {number + 1}" if len(config.plans) > 1 else "plans"
        with noting(inputs.problems):
            side = read_side_table(
                work, reader, take_columns(reader, plan, section), keys, columns, f"raw_plan_{number}", section
            )
            inputs.plans.append((plan, side))
            _add_items(work, keys, side)
    if inputs.links.place or inputs.links.kit:
        add_supplying_items(reader, inputs.links, keys)
    if flags := config.availability:
        columns = [
            Column(flags.date or config.sales.date, "date", "date"),
            Column(flags.available, "available", "flag"),
        ]
        with noting(inputs.problems):
            flags = take_columns(reader, flags, "availability")
            inputs.availability = read_side_table(work, reader, flags, keys, columns, "raw_flags", "availability")
    if given := config.verdicts:
        with noting(inputs.problems):
            inputs.verdicts = _read_verdicts(work, reader, take_columns(reader, given, "verdicts"), keys)
            odd = "verdicts: cannot follow {}. Each row needs `real`, `ignore` or `open`, and a date not after its end."
            inputs.problems += errors(work, "odd_verdicts", odd, side=inputs.verdicts)
    # Overrides may choose by attributes, which are not known if the items table could not be read.
    if config.overrides and (inputs.items or not config.items.given):
        with noting(inputs.problems):
            inputs.overrides = read_overrides(work, reader, config.overrides, (*keys, *inputs.attributes))
    if config.forecast.calendar:
        with noting(inputs.problems):
            inputs.calendar = _read_calendar(work, reader, Source(source=config.forecast.calendar))
    # Costs that rest on the items table cannot be matched if that could not be read.
    if config.costs.columns and (inputs.items or (config.costs.given and not config.cost_groups)):
        source = config.costs if config.costs.given else config.items
        columns = [Column(name, term, "number") for term, name in config.costs.columns.items()]
        with noting(inputs.problems):
            _take_cost_columns(reader, source)
            inputs.costs = read_side_table(work, reader, source, keys, columns, "raw_costs", "costs", inputs.groups)
    if not inputs.attributes and len(keys) > 1:
        inputs.attributes = tuple(Field(key.name, f"attribute_{i}", "VARCHAR") for i, key in enumerate(keys))


def _read_verdicts(work: Workspace, reader: Reader, given: Verdicts, keys: tuple[Field, ...]) -> SideTable:
    columns = [Column(given.date or reader.config.sales.date, "date", "date"), Column(given.verdict, "verdict", "text")]
    columns += [Column(given.until, "until", "date", optional=True)] if given.until else []
    return read_side_table(work, reader, given, keys, columns, "raw_verdicts", "verdicts")


def _take_cost_columns(reader: Reader, source: Table) -> None:
    """`source` is the costs' own table, or else that of the items."""
    costs, headers = reader.config.costs, headers_of(reader, source, "costs")
    with_columns(reader, costs, "costs", spare(headers, costs, source.ignore))
    if costs.given and not costs.same_rows(reader.config.items):
        note_unused(reader, costs, "costs", headers)


def _read_calendar(work: Workspace, reader: Reader, source: Source) -> Grid:
    try:
        names = reader.columns(source)
    except InputError as error:
        raise InputError(*(f"forecast.calendar: {problem}" for problem in error.problems)) from None
    starts = [name for name in names if any(word in name.lower() for word in ("start", "first", "begin", "from"))]
    if len(names := starts or names) != 1:
        raise InputError("forecast.calendar: give it one column of first days, or name that column `start`.")
    reader.read(source, [Column(names[0], "date", "date")], "raw_calendar", "forecast.calendar")
    firsts = {day for (day,) in work.table("raw_calendar").fetchall()}
    # A list of dates needs no header.
    with suppress(ValueError):
        firsts.add(date.fromisoformat(names[0].strip()))
    if not 3 <= len(firsts) <= _MOST_PERIODS:
        raise InputError(f"forecast.calendar: it lists {len(firsts):,} periods, and needs from 3 to {_MOST_PERIODS:,}.")
    return own_grid(sorted(firsts))


def _item_columns(config: Config, items: Items) -> list[Column]:
    columns = [Column(name, f"attribute_{i}", "covariate") for i, name in enumerate(items.attributes)]
    columns += [Column(name, f"group_{i}", "key") for i, name in enumerate(config.cost_groups)]
    columns += [Column(items.cluster, "own_cluster", "text")] if items.cluster else []
    columns += [Column(items.end, "last_date", "date", optional=True)] if items.end else []
    columns += [Column(items.like, "alike", "text", optional=True)] if items.like else []
    columns += [Column(items.like_factor, "like_factor", "number")] if items.like_factor else []
    columns += [Column(items.country, "country", "text", optional=True)] if items.country else []
    return columns + ([Column(items.launch, "launch", "date", optional=True)] if items.launch else [])


def _add_items(work: Workspace, keys: tuple[Field, ...], side: SideTable) -> None:
    """A table with every key may name items that have no sales yet."""
    if side.keys == keys:
        work.create("stage/inputs/item_keys", keys=keys, tables=["item_keys", side.table])


def _add_stocked_launches(work: Workspace, reader: Reader, inputs: Inputs) -> None:
    """A table of products cannot say in which stores a new one will sell. The stock can."""
    stock, keys = reader.config.stock, inputs.keys
    if not inputs.launches_lack_a_key or not (stock and stock.given):
        return
    # A command that needs the stock says what is wrong with it.
    with suppress(InputError):
        if read_side_table(work, reader, stock, keys, [], "raw_stocked", "stock").keys == keys:
            work.create("stage/inputs/stocked_launches", keys=keys, side=inputs.items)
            work.create("stage/inputs/item_keys", keys=keys, tables=["item_keys", "stocked_launches"])
            inputs.stocked_launches = True


def _named(fields: Sequence[Field], kind: str) -> tuple[Field, ...]:
    return tuple(found for found in fields if found.column.startswith(f"{kind}_"))


@contextmanager
def noting(problems: list[str]) -> Iterator[None]:
    """Goes on past an InputError, so that all problems are told at once."""
    try:
        yield
    except InputError as error:
        problems.extend(error.problems)
