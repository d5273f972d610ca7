"""The work on the members, as the UDFs of sql/members call it."""

from collections.abc import Mapping

import numpy as np

from csrl_duck.cost import Cost
from csrl_duck.members import Opinion, Sample, member_named, part_named, recent
from csrl_duck.models.censoring import uncap
from csrl_duck.models.examples import Examples
from csrl_duck.models.faults import FAULTS, Fault, contained
from csrl_duck.models.partition import Partition
from csrl_duck.models.state import State, to_bytes

_TRIAL_EFFORT = 0.5


def fit_member(rows: Partition, job: Partition) -> Partition:
    seen = ~rows["held_out"] if job["trial"] else slice(None)
    x, weight, (item, t, _) = rows["x"][seen], rows["weight"][seen], rows["key"][seen].T
    period = np.cumsum((np.diff(item, prepend=-1) != 0) | (np.diff(t, prepend=1) != 0))
    y = uncap(Examples(x, rows["y"][seen], weight, rows["capped"][seen], period), job["seed"]).y
    effort = _TRIAL_EFFORT if job["trial"] else 1.0
    faults: list[Fault] = []
    # Another copy may serve. If none does, asking the member tells which items lack it.
    with contained(part_named(job["member"], job["trial"]), (), faults):
        state = member_named(job["member"]).fit(Sample(x, y, weight, item), job["copy"], job["seed"], effort)
        if any(np.isnan(array).any() for array in state.values()):
            raise FloatingPointError("its training diverged")
        return {"state": to_bytes(state)}
    return {FAULTS: faults}


def ask_members(states: Mapping[str, list[State]], loss: Cost, facts: Partition, block: Partition) -> Partition:
    """A row for each member and example, in units. An item for which no member can answer has none."""
    rows = block["examples"]
    rows, scale = rows | facts | block | {"cost": loss.priced(rows["over"], rows["under"])}, rows["scale"]
    opinions: dict[str, Opinion] = {}
    faults: list[Fault] = []
    for name, fitted in states.items():
        opinions[name] = _opinion(name, fitted, rows, opinions, faults)
    trust = np.array([opinion.trust for opinion in opinions.values()])
    if not facts["pooled"]:  # The networks only lend the item's own model its start and its distribution's shape.
        trust = (trust > 0) * np.array([[float(name == "own_model")] for name in opinions])
    items = rows["key"][:, 0]
    answered = np.tile(~np.isin(items, items[~trust.any(axis=0)]), len(opinions))
    item, t, step = np.tile(rows["key"].T, len(opinions))
    columns = {
        "member": np.repeat(list(opinions), len(scale)),
        "item": item,
        "t": t,
        "step": step,
        "scale": np.tile(scale, len(opinions)),
        "trust": trust.ravel(),
        "quantiles": np.vstack([opinion.quantiles * scale[:, None] for opinion in opinions.values()]),
    }
    return {"opinions": {name: values[answered] for name, values in columns.items()}, FAULTS: faults}


def _opinion(
    name: str, states: list[State], rows: Partition, earlier: Mapping[str, Opinion], faults: list[Fault]
) -> Opinion:
    """Where the member fails it has no trust, and the recent rule stands in for the members that build on it."""
    member, part, items = member_named(name), part_named(name, rows["trial"]), rows["key"][:, 0]
    stand_in, touched = np.nan_to_num(recent.quantiles(rows), nan=1), np.full(len(items), not rows["trial"])
    with contained(part, items[touched], faults):
        if member.COPIES and not states:
            raise LookupError("it has no trained model")
        quantiles, trust = member.predict(states, rows, earlier)
        failed = np.isin(items, items[~(np.isfinite(quantiles).all(axis=1) & np.isfinite(trust))])
        with contained(part, items[touched & failed], faults):
            if failed.any():
                raise FloatingPointError("its forecast is not a number")
        return Opinion(np.where(failed[:, None], stand_in, quantiles), np.where(failed, 0.0, trust))
    return Opinion(stand_in, np.zeros(len(items)))
