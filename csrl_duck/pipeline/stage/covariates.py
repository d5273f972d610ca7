"""Decides how each of the user's covariates becomes numeric columns, and what a gap in it means."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date

from csrl_duck.config import Config
from csrl_duck.config.inputs import MAX_COVARIATES, Plan
from csrl_duck.config.section import fold
from csrl_duck.engine.workspace import Workspace
from csrl_duck.errors import InputError
from csrl_duck.field import Field
from csrl_duck.pipeline.findings import errors, record
from csrl_duck.pipeline.model_table import ModelTable
from csrl_duck.pipeline.stage.inputs import Inputs
from csrl_duck.pipeline.stage.side_tables import SideTable
from csrl_duck.timeline import Timeline

MAX_LEVELS = 20
_OTHER = "(other)"


@dataclass(frozen=True)
class Covariate:
    """One numeric column of `series`. A text column gives one for each level, and one for all the rarer levels."""

    name: str
    known: bool
    in_sales: Field | None = None
    plan: SideTable | None = None
    in_plan: Field | None = None
    rule: str = "mean"
    slot_rule: str = "mean"
    """The rule for a plan's rows in one slot, where two events do not make half of each."""
    blank_is_zero: bool = False
    """In the sales, an empty cell means that nothing was on."""
    unplanned_is_zero: bool = False
    """In the plan, so does a date without a row."""
    every_date: bool = False
    """The plan has a row for about every date, and is not a list of changes or events."""
    planned_until: int = 0
    """The last slot for which any item has a value."""
    gaps_speak_until: int = 0
    """The last slot in which a date without a row in the plan has its meaning. Later plans are unknown."""
    blank_ahead: bool = False
    """It is mostly 0 after the last sale too, so its zeros were not caused by a lack of sales."""
    is_price: bool = False
    levels: tuple[str, ...] = ()
    other: bool = False
    """The column marks the values that are not among `levels`."""
    column: str = ""

    @property
    def field(self) -> Field:
        level = "" if not self.levels else f"={_OTHER if self.other else self.levels[0]}"
        return Field(self.name + level, self.column)

    @property
    def carried(self) -> bool:
        """A level holds until it changes, whereas an amount is 0 when nothing happened."""
        return self.known or self.rule != "sum"


@dataclass(frozen=True)
class Covariates:
    """The known columns and then the past ones."""

    each: tuple[Covariate, ...]
    hindsight_until: int
    """The last slot whose known columns may have been written after the sales, as in a backtest."""

    def __iter__(self) -> Iterator[Covariate]:
        return iter(self.each)

    @property
    def known(self) -> tuple[Field, ...]:
        return tuple(covariate.field for covariate in self if covariate.known)

    @property
    def past(self) -> tuple[Field, ...]:
        return tuple(covariate.field for covariate in self if not covariate.known)

    @property
    def price(self) -> Field | None:
        return next((covariate.field for covariate in self if covariate.is_price), None)

    @property
    def plans(self) -> list[SideTable]:
        return list(dict.fromkeys(covariate.plan for covariate in self if covariate.plan))


def describe_covariates(
    work: Workspace, config: Config, inputs: Inputs, timeline: Timeline
) -> tuple[Covariates, list[str]]:
    """Also returns whatever is wrong with them. Needs `item_spans`."""
    found = {fold(f.name): Covariate(f.name, f.name in config.sales.known, in_sales=f) for f in inputs.covariates}
    settings = {}
    for plan, side in inputs.plans:
        for planned in side.fields[1:]:
            shared = found.get(fold(planned.name), Covariate(planned.name, known=True))
            found[fold(planned.name)] = replace(shared, plan=side, in_plan=planned)
            settings[side] = plan
    rules = {fold(name): rule for name, rule in config.sales.aggregate.items()}
    columns: list[Covariate] = []
    problems: list[str] = []
    for name, covariate in found.items():
        try:
            covariate = replace(covariate, is_price=name == fold(config.sales.price or ""))
            plan_settings = settings[covariate.plan] if covariate.plan else None
            covariate, is_text = _described(work, covariate, rules.get(name), plan_settings, timeline)
            columns += _by_level(work, covariate, inputs.model) if is_text else [covariate]
        except InputError as error:
            problems += error.problems
    if len(columns) > 2 * MAX_COVARIATES:
        limit = f"past the limit of {2 * MAX_COVARIATES}"
        problems.append(f"sales: the covariates make {len(columns)} columns, {limit}. Use fewer text columns.")
    known = [replace(c, column=f"known_{i}") for i, c in enumerate(c for c in columns if c.known)]
    past = [replace(c, column=f"past_{i}") for i, c in enumerate(c for c in columns if not c.known)]
    [(last_sale,)] = work.db.execute("select max(date) from raw_sales where demand is not null").fetchall()
    return Covariates((*known, *past), timeline.slot(last_sale) if timeline.as_of < date.max else 0), problems


def _described(
    work: Workspace, covariate: Covariate, rule: str | None, plan: Plan | None, timeline: Timeline
) -> tuple[Covariate, bool]:
    """Also says whether it is text."""
    types = {field.type for field in (covariate.in_sales, covariate.in_plan) if field}
    if len(types) > 1:
        raise InputError(f"plans: {covariate.name!r} is text in one table and numeric in the other. Make them alike.")
    text = "VARCHAR" in types
    default = "max" if text else "mean"
    if not (rule or text or covariate.known or work.rows("stage/plans/past_column", c=covariate)[0][0]):
        default = "sum"
    covariate = replace(covariate, rule=rule or default, slot_rule=rule or default, blank_is_zero=text)
    planned = False
    if covariate.known and covariate.in_sales:
        [(marker, last_value, last_row)] = work.rows("stage/plans/sales_column", c=covariate, text=text)
        covariate = replace(
            covariate, blank_is_zero=text or marker, planned_until=last_row if text or marker else last_value
        )
        planned = covariate.planned_until > 0
    if plan:
        covariate, reaches = _read_plan(work, covariate, plan, text, timeline)
        covariate = replace(covariate, slot_rule=rule or ("max" if covariate.unplanned_is_zero else default))
        planned = planned or reaches
    # Few shops plan their prices ahead, and the usual one is a fair guess.
    if covariate.known and timeline.horizon and not planned and not covariate.is_price:
        needed = f"{timeline.slot_date(1)} to {timeline.slot_date(timeline.last_slot)}"
        cure = "Add rows for those dates" + ("" if plan else " with an empty demand, give it in [plans]")
        section = covariate.plan.section if covariate.plan else "sales.known"
        raise InputError(f"{section}: {covariate.name!r} has no values for {needed}. {cure}, or make it a past column.")
    blank_ahead = covariate.known and not text and work.rows("stage/plans/blank_ahead", c=covariate)[0][0]
    return replace(covariate, blank_ahead=blank_ahead), text


def _read_plan(
    work: Workspace, covariate: Covariate, plan: Plan, text: bool, timeline: Timeline
) -> tuple[Covariate, bool]:
    """The covariate with what its gaps mean, and whether the plan says anything about the future."""
    assert covariate.plan and covariate.in_plan
    name, section = covariate.in_plan.name, covariate.plan.section
    [signs] = work.rows("stage/plans/plan_column", c=covariate, text=text)
    flag, fraction, from_the_start, dense, repeats, behind, ahead, last_slot = signs
    if not (behind or text or covariate.in_sales):
        action = "Its effect cannot be learnt. Add past dates, or also name it in sales.known."
        record(work, "warning", f"No history of {name}", 1, section, action)
    missing = plan.missing.get(name) if isinstance(plan.missing, dict) else plan.missing
    if missing is None:
        if flag or (fraction and not dense and not from_the_start):
            missing = "zero"
        elif dense or covariate.in_sales or (from_the_start and not repeats and not fraction):
            missing = "carry"
        else:
            raise InputError(
                f'{section}: {name!r} has no row for many dates. Set missing = "carry" if its last value then holds, '
                'as in a price list, or missing = "zero" if nothing is on, as in a list of promotions.'
            )
        meaning = "0" if missing == "zero" else "the last earlier value"
        action = f"A date without a row takes {meaning}. Set `missing` to change that."
        record(work, "info", f"Meaning of a gap in {name}", 1, section, action)
    if missing == "carry" and not text and plan.item is None:
        cure = "If a key has another name there, set `item`; to average the rows, set `item` to the keys it has."
        message = f"{section}: {name!r} has different values for one item and date: {{}}. {cure}"
        if problems := errors(work, "conflicting_plans", message, c=covariate):
            raise InputError(*problems)
    # A list of changes or events need have none ahead, but a table with a row for every date has run out.
    until = last_slot if dense else max(last_slot, timeline.grain.frequency.medium)
    meanings = {"unplanned_is_zero": missing == "zero", "every_date": dense, "gaps_speak_until": until}
    return replace(covariate, planned_until=max(covariate.planned_until, until), **meanings), ahead or not dense


def _by_level(work: Workspace, covariate: Covariate, model: ModelTable | None) -> list[Covariate]:
    ranked = work.rows("stage/plans/text_levels", c=covariate, most=MAX_LEVELS)
    if model:
        return _by_fitted_level(work, covariate, model, [level for level, _ in ranked])
    levels = tuple(sorted(level for level, _ in ranked))
    columns = [replace(covariate, levels=(level,)) for level in levels]
    if not ranked:
        record(work, "warning", f"No history of {covariate.name}", 1, covariate.name, "The column is not used.")
    elif (rare := ranked[0][1] - len(levels)) > 0:
        action = f"The {MAX_LEVELS} commonest values get a column each, and the others share one."
        record(work, "info", f"Rare values of {covariate.name}", rare, covariate.name, action)
        columns.append(replace(covariate, levels=levels, other=True))
    return columns


def _by_fitted_level(work: Workspace, covariate: Covariate, model: ModelTable, found: list[str]) -> list[Covariate]:
    """A stored model keeps its columns, whichever values have come or gone since."""
    prefix = f"{covariate.name}="
    fitted = [name.removeprefix(prefix) for name in model.columns if name.startswith(prefix)]
    levels = tuple(level for level in fitted if level != _OTHER)
    columns = [replace(covariate, levels=(level,)) for level in levels]
    if _OTHER in fitted:
        columns.append(replace(covariate, levels=levels, other=True))
    elif new := [level for level in found if level not in levels]:
        finding = f"Values of {covariate.name} that the model has not seen"
        record(work, "warning", finding, len(new), ", ".join(new[:5]), "They have no effect until it is fitted again.")
    return columns
