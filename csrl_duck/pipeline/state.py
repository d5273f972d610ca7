"""Running state: what lets a refresh forecast an item from its latest periods alone.

A run *settles* the state at its origin. A later refresh *resumes*: each item whose history up to then is unchanged is
*rolled* on from its state. The others are recomputed, and get the state that the settling run would have given them.
So no result depends on which items were rolled.
"""

from dataclasses import replace
from functools import partial
from math import ceil
from typing import Any

import pyarrow as pa

from csrl_duck.config import Config
from csrl_duck.engine.steps import Batched, Fallback, Step, Udf, run
from csrl_duck.engine.workspace import Workspace
from csrl_duck.members.structural import summarise
from csrl_duck.models.partition import Task, no_items


def _summarising(work: Workspace) -> Task:
    return partial(summarise, work.context["frequency"], work.context["panel"].horizon, work.context["history"])


_SUMMARISE = Udf(
    "summarise_structure",
    _summarising,
    "summaries struct(item integer, summary double[])[]",
    Fallback("the state kept for a refresh", no_items),
)
SORTING = (
    Step("state/settled_stamp", when="settling", kept=True),
    Batched((Step("state/item_digests", when="stateful"),), effort=0.05),
    Step("state/rolled_items"),
    Step("state/recomputed_items"),
)
SETTLING = (
    Step("state/settled_effects", when="stateful !rolling"),
    Step("state/structure_summaries", when="stateful pooled !rolling", udf=_SUMMARISE),
    Step("state/settled_items", when="stateful !rolling"),
)
SETTLING_YEARS = Step("state/settled_years", when="stateful yearly !rolling")
SETTLING_GROUPS = Step("state/settled_groups", when="stateful settling", kept=True)


def settling_afresh(work: Workspace, config: Config) -> dict[str, Any]:
    """The templates' values for a run that uses no stored state. Leaves `later_periods`, which a refresh may reach."""
    panel, frequency = work.context["panel"], work.context["frequency"]
    reach = min(ceil(config.refresh.max_age_days / frequency.mean_days), frequency.medium)
    # A pretrained model reads all of the history, and so do the look-ups of a year ago for a very long horizon.
    if (
        not work.context["adjusting"]
        or work.context["pretrained"]
        or work.context["history"] < frequency.tail + frequency.medium
        or (work.context["yearly"] and panel.horizon + reach + frequency.year_smoothing > frequency.year)
    ):
        reach = 0
    timeline, later = panel.timeline, range(panel.horizon + 1, panel.horizon + reach + 1)
    periods = {
        "t": pa.array(later, pa.int32()),
        "length": pa.array([timeline.length(t) for t in later], pa.int64()),
        "last_day": pa.array(
            [timeline.grain.last_day(timeline.zero + timeline.closing_slot(t)) for t in later], pa.date32()
        ),
    }
    work.load("later_periods", pa.table(periods))
    countries = repr(work.db.execute("from countries order by country").fetchall())
    flags = {"stateful": False, "settling": True, "resuming": False, "rolling": False}
    return {"reach": reach, "since": 0, "countries": countries, **flags}


def keeping_state(work: Workspace) -> dict[str, Any]:
    """The values that change for a run that stores its state. It resumes from the `stored_*` state if that serves."""
    if not work.context["reach"]:
        return {}
    if work.context["reusing"] and work.has("stored_settled_items"):
        [(origin, reach, history, countries)] = work.db.table("stored_settled_stamp").fetchall()
        since = work.context["panel"].timeline.origin_number - origin
        if 0 <= since <= reach and countries == work.context["countries"]:
            flags = {"stateful": True, "settling": False, "resuming": True}
            return {"reach": reach, "since": since, "history": history, **flags}
    return {"stateful": True}


def rolled(work: Workspace, steps: Batched) -> None:
    """Adds the rolled items' rows to those that these steps made for the recomputed ones."""
    if work.context["resuming"]:
        rolling = work.given(rolling=True, training=False, piloting=False, validation_origins=[])
        run(rolling, [replace(steps, only="rolled_items", adds=True)])
