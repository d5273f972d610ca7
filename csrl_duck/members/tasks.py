"""The work on the members, as the UDFs of sql/members call it."""

from collections.abc import Mapping

import numpy as np

from csrl_duck.cost import Cost
from csrl_duck.members import Opinion, Sample, member_named
from csrl_duck.models.censoring import uncap
from csrl_duck.models.examples import Examples
from csrl_duck.models.partition import Partition
from csrl_duck.models.state import State, to_bytes

_TRIAL_EFFORT = 0.5


def fit_member(rows: Partition, job: Partition) -> Partition:
    seen = ~rows["held_out"] if job["trial"] else slice(None)
    x, weight, (item, t, _) = rows["x"][seen], rows["weight"][seen], rows["key"][seen].T
    period = np.cumsum((np.diff(item, prepend=-1) != 0) | (np.diff(t, prepend=1) != 0))
    y = uncap(Examples(x, rows["y"][seen], weight, rows["capped"][seen], period), job["seed"]).y
    effort = _TRIAL_EFFORT if job["trial"] else 1.0
    state = member_named(job["member"]).fit(Sample(x, y, weight, item), job["copy"], job["seed"], effort)
    return {"state": to_bytes(state)}


def ask_members(states: Mapping[str, list[State]], loss: Cost, facts: Partition, block: Partition) -> Partition:
    """A row for each member and example, in units."""
    rows = block["examples"]
    rows, scale = rows | facts | block | {"cost": loss.priced(rows["over"], rows["under"])}, rows["scale"]
    opinions: dict[str, Opinion] = {}
    for name, fitted in states.items():
        opinions[name] = member_named(name).predict(fitted, rows, opinions)
    if not facts["pooled"]:  # The networks only lend the item's own model its start and its distribution's shape.
        opinions = {name: Opinion(each.quantiles, float(name == "own_model")) for name, each in opinions.items()}
    item, t, step = np.tile(rows["key"].T, len(opinions))
    return {
        "opinions": {
            "member": np.repeat(list(opinions), len(scale)),
            "item": item,
            "t": t,
            "step": step,
            "scale": np.tile(scale, len(opinions)),
            "trust": np.concatenate([np.broadcast_to(opinion.trust, len(scale)) for opinion in opinions.values()]),
            "quantiles": np.vstack([opinion.quantiles * scale[:, None] for opinion in opinions.values()]),
        }
    }
