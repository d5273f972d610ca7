"""Works out what the calendar and the plans do to each item. The models learn what is left."""

from dataclasses import replace
from functools import partial

import numpy as np

from csrl_duck.engine.steps import Step, Steps, run
from csrl_duck.engine.udfs import Fallback, Function
from csrl_duck.engine.workspace import Workspace
from csrl_duck.models.partition import items_in
from csrl_duck.models.state import from_bytes
from csrl_duck.panel import Panel
from csrl_duck.seasons.effects import PARTS, Calendar
from csrl_duck.seasons.tasks import Seasons

NO_EFFECTS = (Step("features/seasons/no_effects", table="period_effects"),)

_ITEM_EFFECTS = """effects struct(
    item integer, t integer, calendar_factor float, weak_factor float, weekday_factor float, season_factor float,
    day_factor float, off_season boolean, by_chance boolean
)[], ahead struct(item integer, t integer, parts float[])[],
plans struct(item integer, slope double[], mean double[], widest double[], usual double[])[]"""


def find_group_effects(work: Workspace, panel: Panel) -> None:
    work.progress.step("Finding seasons")
    returns = "effects struct(group_number integer, effects float[])[]"
    function = Function(
        "group_effects", _seasons(work, panel).of_groups, returns, Fallback("the calendar effects of groups")
    )
    run(work, "features/seasons/group_series", Step("features/seasons/group_effects", function))


def learn_plan_weights(work: Workspace, panel: Panel) -> None:
    fallback = Fallback("the effects of promotions on later periods and on rivals")
    function = Function("plan_weights", _seasons(work, panel).plan_weights, "weights double[]", fallback)
    run(work, Step("fit/plan_weights", function))


def learn_priors(work: Workspace, panel: Panel) -> None:
    task = _with_groups(work, panel).in_common
    run(
        work,
        Step(
            "fit/effect_priors", Function("effect_priors", task, "state blob", Fallback("the effects that items share"))
        ),
    )


def item_effects(work: Workspace, panel: Panel) -> list[Steps]:
    """The steps that end in `period_effects`."""
    [(state,)] = work.table("effect_priors").fetchall()
    seasons = replace(_with_groups(work, panel), common=state and from_bytes(state))
    fallback = Fallback("the effects of the calendar and the plans", partial(items_in, "items"))
    return [
        Step("features/seasons/effect_fits", Function("item_effects", seasons.of_items, _ITEM_EFFECTS, fallback)),
        "features/seasons/item_effects",
        "features/seasons/plan_effects",
        "features/seasons/period_effects",
    ]


def _seasons(work: Workspace, panel: Panel) -> Seasons:
    table = work.db.sql("from calendar_terms order by country, t").fetchnumpy()
    countries, t, length = table.pop("country"), table.pop("t"), table.pop("length")
    terms = [name for name in table if not name.startswith("holidays") and not name.endswith("_name")]
    calendars = {
        int(country): Calendar(
            panel.frequency, t[own], length[own] / length[t <= 0].min(), {name: table[name][own] for name in terms}
        )
        for country in np.unique(countries)
        for own in [countries == country]
    }
    known = len(panel.known)
    market = (*([panel.known.index(panel.price)] if panel.price else []), *([known, known + 1] if known else []))
    return Seasons(panel.frequency, calendars, market)


def _with_groups(work: Workspace, panel: Panel) -> Seasons:
    [(count, periods)] = work.db.execute(
        "select (select max(group_number) + 2 from memberships), count(distinct t) from calendar_terms"
    ).fetchall()
    groups = np.zeros((count, periods, len(PARTS)), np.float32)
    for number, effects in zip(*work.table("group_effects").fetchnumpy().values(), strict=True):
        groups[number] = np.reshape(effects, (periods, -1))
    return replace(_seasons(work, panel), groups=groups)
