"""From a file or database to a draft of its config."""

from collections.abc import Sequence
from pathlib import Path

from csrl_duck.commands.init.draft import SETTING_HINT, Draft, Values, listed
from csrl_duck.commands.init.history import read_history
from csrl_duck.commands.init.lines import guess_where
from csrl_duck.config import Config, parse_config
from csrl_duck.config.section import fold, words
from csrl_duck.config.source import Source
from csrl_duck.engine.templates import identifier
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError, suggest
from csrl_duck.pipeline.stage.sale_lines import kind_of
from csrl_duck.sources import Reader
from csrl_duck.sources.files import DATABASES, WORKBOOKS
from csrl_duck.sources.findings import Undecided
from csrl_duck.sources.guessing import names
from csrl_duck.sources.guessing.dates import guess_date
from csrl_duck.sources.guessing.demand import guess_demand
from csrl_duck.sources.guessing.extras import guess_price, guess_rule, sort_extras
from csrl_duck.sources.guessing.items import guess_item, variant_of
from csrl_duck.sources.guessing.layouts import (
    Question,
    dates_shown_once,
    measures_under_dates,
    products_in_one_cell,
    variants_apart,
)
from csrl_duck.sources.guessing.profile import Profile, Rows, profile_columns
from csrl_duck.sources.guessing.questions import Interview, Prompt, Settings
from csrl_duck.sources.guessing.tables import guess_table, is_wide
from csrl_duck.sources.header import respelt, unique
from csrl_duck.sources.layout import dated_headers
from csrl_duck.sources.spellings import is_total

_MOSTLY_FILLED = 0.9


class _OtherTable(Exception):
    """The user has said how to read the table, so the guessing starts again."""


def draft_config(data: str, folder: Path, given: Values, prompt: Prompt | None) -> Draft:
    """Guesses whatever `given`, the user's own settings, leaves open. `data` is relative to `folder`."""
    if not all(isinstance(given.get(section, {}), dict) for section in ("sales", "items", "forecast", "publish")):
        raise InputError("--set takes section.key=value.")
    interview = Interview(dict(given.get("sales", {})), prompt)
    while True:
        try:
            return _draft(data, folder, given, interview)
        except _OtherTable:
            continue
        except InputError as error:
            if not (prompt and isinstance(error, Undecided)) or error.key in interview.answers:
                raise InputError(*error.problems, SETTING_HINT) from None
            options = {meaning: {error.key: value} for value, meaning in error.meanings.items()}
            interview.ask(f"{error.fault} Which is meant?", options)


def _draft(data: str, folder: Path, given: Values, interview: Interview) -> Draft:
    ending = Path(data).suffix.lower()
    sales = ({} if ending in DATABASES else {"source": data}) | interview.answers
    base = {"database": given.get("database", data if ending in DATABASES else "warehouse.duckdb"), "sales": sales}
    base["publish"] = {"snapshot": "bi.duckdb"} | ({"xlsx": "csrl-results.xlsx"} if ending in WORKBOOKS else {})

    def config() -> Config:
        """Until the columns are guessed, a config with stand-in names is enough to read by."""
        stand_ins = {"source": None if "query" in sales else data, "item": "?item", "date": "?date", "demand": "?units"}
        rest = {"costs": {"service_level": 0.5}, "forecast": given.get("forecast", {}) | {"horizon": 1}}
        optional: Values = {"aggregate": {}, "known": [], "past": [], "price": None, "available": None}
        return parse_config(base | {"sales": stand_ins | sales | optional, "units": given.get("units")} | rest, folder)

    with Workspace() as work:
        sales |= guess_table(Reader(work, config()), data, sales, interview)
        interview.insist()
        rows, keys, others = _guess_columns(Reader(work, config()), sales, interview)
        interview.insist()
        # A status or a unit says how to read a line, and nothing about demand.
        extras = sort_extras(rows, [c for c in others if not _tells_of_line(rows, keys, c)], keys)
        lines: list[str] = []
        if "where" not in sales and "layout" not in sales:
            chosen, lines = guess_where(Reader(work, config()), rows, keys, others, interview)
            sales |= chosen
            extras.covariates = [c for c in extras.covariates if identifier(c.name) not in sales.get("where", "")]
            interview.insist()
        history = read_history(Reader(work, config()), [column.name for column in extras.covariates])
    roles = {c.name: "known" if c.name in history.planned_until else "past" for c in extras.covariates}
    roles |= {column.name: "available" for column in extras.flags[:1] if "availability" not in given}
    roles |= {column.name: "attributes" for column in extras.attributes if "source" not in given.get("items", {})}
    theirs = {fold(name) for key in ("known", "past", "available") for name in listed(sales.get(key, []))}
    roles = {name: role for name, role in roles.items() if role not in sales and fold(name) not in theirs}
    unused = [column.name for column in others if column.name not in roles and fold(column.name) not in theirs]
    rules = {column.name: guess_rule(column) for column in extras.covariates}
    unused = list(
        dict.fromkeys(
            name for name in unused + listed(sales.get("ignore", [])) if identifier(name) not in sales.get("where", "")
        )
    )
    remarks = [("lines", line) for line in lines]
    return Draft(base, given, history, roles, rules, guess_price(extras.covariates), unused, remarks)


def _tells_of_line(rows: Rows, keys: Sequence[Profile], column: Profile) -> bool:
    return bool(kind_of(column.name) and not column.named(names.CAUSE) and not (keys and rows.fix(keys, column)))


def _with_variants(
    rows: Rows, keys: list[Profile], free: list[Profile], sales: Settings, interview: Interview
) -> list[Profile]:
    if "query" in sales or not (variant := variant_of(rows, keys, free)):
        return keys
    if rows.having(variant).count() == rows.having(*keys).count():
        free.remove(variant)
        return [*keys, variant]
    _offer(variants_apart(keys, variant), sales, interview)
    return keys


def _offer(question: Question | None, sales: Settings, interview: Interview) -> None:
    if question and "query" not in sales:
        interview.unanswered.clear()  # They were about the table as it stands.
        interview.ask(*question)
        interview.insist()
        raise _OtherTable


def _guess_columns(reader: Reader, sales: Settings, interview: Interview) -> tuple[Rows, list[Profile], list[Profile]]:
    """Adds the layout, date, time, item and demand to `sales`. Returns the rows, the keys and the other columns."""
    work, source = reader.work, reader.config.sales
    header = reader.columns(source)
    wide = sales["layout"] == "wide" if "layout" in sales else is_wide(work, header, source)
    free = _profiles(reader, header, wide)
    columns = list(free)
    _offer(measures_under_dates(Rows(work, []), columns), sales, interview)
    # A label that a column already had would be taken for that column.
    labels = {key: key + "_" * (key in map(fold, header)) for key in ("item", "date", "demand")}

    def take(written: str | list[str]) -> list[Profile]:
        found = _find(listed(written), free)
        free[:] = [column for column in free if column not in found]
        return found

    across = sales.get("layout") == "column_per_item"
    demand = take(sales["demand"]) if "demand" in sales and not (wide or across or sales.get("count_rows")) else []
    written_keys = listed(sales.get("item", []))
    keys = take([name for name in written_keys if not across or fold(name) in map(fold, header)])
    times = [c for c in free if c.is_time or (c.whole and words(c.name) == "hour" and c.known.max() < 24)]
    if times and not wide:
        take(sales.setdefault("time", max(times, key=lambda column: column.filled).name))
        free[:] = [column for column in free if column not in times]
    if wide:
        sales["layout"] = "wide"
    elif "date" not in sales and "date_parts" not in sales:
        sales |= guess_date(free, interview) | interview.answers
    rows = Rows(work, [] if wide else take(list(sales.get("date_parts", {}).values()) or sales["date"]))
    if not (wide or interview.unanswered):
        _offer(dates_shown_once(rows, columns), sales, interview)
    if "item" not in sales:
        keys = take(guess_item(rows, free, interview)["item"])
        # Lists hardly recur, so a column of them is passed over unless its name says product.
        listing = [c for c in keys if c.named(names.PRODUCT)] or [c for c in columns if not (c.is_number or c.is_date)]
        if keys and not (wide or interview.unanswered):
            keys = _with_variants(rows, keys, free, sales, interview)
        for column in () if wide else listing:
            if column.filled > _MOSTLY_FILLED:
                _offer(products_in_one_cell(rows, column, columns), sales, interview)
    if not (wide or demand or sales.get("count_rows") or (across and "ignore" in sales)):
        sales |= guess_demand(rows, free, keys, interview, across)
        take([] if across else sales.get("demand", []))
    sales["item"] = [key.name for key in keys]
    for key in ("date", "demand"):
        sales.setdefault(key, labels[key])
    if sales.get("layout") == "column_per_item":
        sales["item"] = written_keys if len(written_keys) > len(keys) else [*sales["item"], labels["item"]]
        return rows, keys, []
    return rows, keys, free


def _profiles(reader: Reader, header: Sequence[str], wide: bool) -> list[Profile]:
    source = reader.config.sales
    dated = dated_headers(reader.work, header, source)
    usable = [name for name in unique(header) if not (wide and header.index(name) in dated)]
    if not usable:
        raise InputError(f"{source.source or 'The query'} has no named columns to read.")
    columns = profile_columns(reader, source, usable)
    if wide:  # Numbers among or after the dates are totals.
        first = min(dated, default=len(header))
        return [c for c in columns if not is_total(c.name) and (header.index(c.name) < first or not c.is_number)]
    _require_header(source, header, [c for c in columns if c.is_date and header.index(c.name) in dated])
    return columns


def _require_header(source: Source, header: Sequence[str], named_like_their_dates: Sequence[Profile]) -> None:
    if named_like_their_dates and not source.header:
        example = ", ".join(f'"{"date" if name == named_like_their_dates[0].name else "..."}"' for name in header)
        raise InputError(
            f"{source.source} has no header row: it starts with a sale, {' | '.join(header)!r}. "
            f"Name its {len(header)} columns in order, with --set 'sales.header=[{example}]'."
        )


def _find(wanted: Sequence[str], columns: Sequence[Profile]) -> list[Profile]:
    by_name = dict(zip(map(fold, respelt([column.name for column in columns], wanted)), columns, strict=True))
    if absent := [name for name in wanted if fold(str(name)) not in by_name]:
        raise InputError(
            *(f"There is no column {name!r}. {suggest(name, (c.name for c in columns))}" for name in absent)
        )
    return [by_name[fold(name)] for name in wanted]
