"""The work on the members, as the UDFs of sql/fit and sql/predict call it."""

from collections.abc import Mapping

import numpy as np

from csrl_duck.members import Opinion, Sample, Setting, member_named
from csrl_duck.models.censoring import uncap
from csrl_duck.models.examples import Examples
from csrl_duck.models.faults import FAULTS, Fault, contained
from csrl_duck.models.partition import Partition
from csrl_duck.models.state import State, to_bytes


def fit_member(rows: Partition, job: Partition) -> Partition:
    x, weight, (item, t, _) = rows["x"], rows["weight"], rows["key"].T
    period = np.cumsum((np.diff(item, prepend=-1) != 0) | (np.diff(t, prepend=1) != 0))
    y = uncap(Examples(x, rows["y"], weight, rows["capped"], period), job["seed"]).y
    faults: list[Fault] = []
    # Another copy may serve. If none does, asking the member tells which items lack it.
    with contained(f"the member {job['member']}", (), faults):
        state = member_named(job["member"]).fit(Sample(x, y, weight, item), job["copy"], job["seed"])
        if any(np.isnan(array).any() for array in state.values()):
            raise FloatingPointError("its training diverged")
        return {"state": to_bytes(state)}
    return {FAULTS: faults}


def ask_members(states: Mapping[str, list[State]], setting: Setting, block: Partition) -> Partition:
    """For each example, every member's quantiles in units, and its trust."""
    rows = block["examples"] | block
    columns = {"item": rows["key"][:, 0], "t": rows["key"][:, 1], "scale": rows["scale"]}
    opinions: dict[str, Opinion] = {}
    faults: list[Fault] = []
    for name, fitted in states.items():
        quantiles, trust = opinions[name] = _opinion(name, fitted, rows, setting, opinions, faults)
        columns |= {name: quantiles * rows["scale"][:, None], f"{name}_trust": trust}
    return {"periods": columns, FAULTS: faults}


def _opinion(
    name: str,
    states: list[State],
    rows: Partition,
    setting: Setting,
    earlier: Mapping[str, Opinion],
    faults: list[Fault],
) -> Opinion:
    """Where the member fails it has no trust, and the recent rule stands in for the members that build on it."""
    member, part, items = member_named(name), f"the member {name}", rows["key"][:, 0]
    stand_in = np.nan_to_num(rows["recent"] * (rows["factor"] * rows["other_factor"] / rows["scale"])[:, None], nan=1)
    with contained(part, items, faults):
        if member.COPIES and not states:
            raise LookupError("it has no trained model")
        quantiles, trust = member.predict(states, rows, setting, earlier)
        failed = np.isin(items, items[~(np.isfinite(quantiles).all(axis=1) & np.isfinite(trust))])
        with contained(part, items[failed], faults):
            if failed.any():
                raise FloatingPointError("its forecast is not a number")
        return Opinion(np.where(failed[:, None], stand_in, quantiles), np.where(failed, 0.0, trust))
    return Opinion(stand_in, np.zeros(len(items)))
