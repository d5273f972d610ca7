"""Works out what the calendar, the plans and a change of level do to each item. The models learn what is left."""

from dataclasses import replace
from functools import partial

import numpy as np

from csrl_duck.engine.steps import Fallback, Step, Udf
from csrl_duck.engine.workspace import Workspace
from csrl_duck.models.partition import items_in
from csrl_duck.models.state import from_bytes
from csrl_duck.seasons.effects import PARTS, Calendar
from csrl_duck.seasons.tasks import Seasons


def _seasons(work: Workspace) -> Seasons:
    table, frequency = work.db.sql("from season_terms order by country, t").fetchnumpy(), work.context["frequency"]
    countries, t, length = table.pop("country"), table.pop("t"), table.pop("length")
    terms = [name for name in table if not name.startswith("holidays") and not name.endswith("_name")]
    calendars = {
        int(country): Calendar(
            frequency, t[own], length[own] / length.min(), {name: table[name][own] for name in terms}
        )
        for country in np.unique(countries)
        for own in [countries == country]
    }
    known, price = work.context["panel"].known, work.context["price"]
    return Seasons(frequency, calendars, known.index(price) if price else None, work.context["since"])


def _with_groups(work: Workspace) -> Seasons:
    seasons = _seasons(work)
    [(count, periods)] = work.db.execute(
        "select (select max(group_number) + 2 from group_names), count(distinct t) from season_terms"
    ).fetchall()
    groups = np.zeros((count, periods, len(PARTS)), np.float32)
    for number, effects in zip(*work.db.table("group_effects").fetchnumpy().values(), strict=True):
        groups[number] = np.reshape(effects, (periods, -1))
    return replace(seasons, groups=groups)


def _with_priors(work: Workspace) -> Seasons:
    [(state,)] = work.db.table("effect_priors").fetchall()
    return replace(_with_groups(work), common=state and from_bytes(state))


_OF_GROUPS = Udf(
    "group_effects",
    lambda work: _seasons(work).of_groups,
    "effects struct(group_number integer, effects float[])[]",
    Fallback("the calendar effects of groups"),
)
_IN_COMMON = Udf(
    "effect_priors", lambda work: _with_groups(work).in_common, "state blob", Fallback("the effects that items share")
)
_OF_ITEMS = Udf(
    "item_effects",
    lambda work: _with_priors(work).of_items,
    """effects struct(
        item integer, t integer, factor float, faint float, shift float, season float, days float, off_season boolean
    )[], ahead struct(item integer, t integer, parts float[])[],
    plans struct(item integer, slope double[], mean double[], widest double[], usual double[])[]""",
    Fallback("the effects of the calendar and the plans", partial(items_in, "items")),
)
STEPS = (
    Step("seasons/calendar_terms", when="learning"),
    Step("seasons/season_terms", when="adjusting settling", kept=True),
    Step("seasons/group_series", "Finding seasons", "adjusting settling"),
    Step("seasons/group_effects", when="adjusting settling", udf=_OF_GROUPS, kept=True),
    Step("seasons/effect_priors", when="adjusting fitting", udf=_IN_COMMON, kept=True),
)
OF_ITEMS = (
    Step("seasons/effect_fits", when="adjusting !rolling", udf=_OF_ITEMS),
    Step("seasons/item_effects", when="adjusting !rolling"),
    Step("seasons/plan_effects", when="adjusting !rolling"),
)
