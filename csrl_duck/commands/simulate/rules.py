"""Replays the rules that csrl is compared with: the user's own, and the cover that was best in hindsight."""

from collections.abc import Sequence
from itertools import product

from csrl_duck.commands.simulate.shelves import Policy, pass_period, trying
from csrl_duck.engine.workspace import Workspace

# These draw the curve of stock against service, and the search starts from the best of them.
_COVERS = (0.25, 0.5, 0.75, 1.0, 1.25, 1.5, 2.0, 3.0)
# It tries two steps each way, of these ratios in turn. It moves on to the next once the best lies between others.
_STEPS, _MOST_MOVES = (1.16, 1.04), 4


def replay_rules(work: Workspace, periods: int, with_own: bool) -> None:
    """In a network, the places that supply others have a cover of their own."""
    [(deepest,)] = work.db.execute("select max(depth) from replayed_items").fetchall()
    tried = [Policy("cover", cover, cover if deepest else None) for cover in _COVERS]
    _replay(work, tried + [Policy("own")] * with_own, periods, deepest)
    work.store("first_totals", "from policy_totals")
    for step in _STEPS:
        for _ in range(_MOST_MOVES):
            centre = _best(work)
            if untried := [policy for policy in _around(centre, step, 2) if policy not in tried]:
                _replay(work, untried, periods, deepest)
                tried += untried
            if _best(work) in _around(centre, step, 1):
                break


def _around(centre: Policy, step: float, steps: int) -> list[Policy]:
    def near(cover: float | None) -> Sequence[float | None]:
        return list(dict.fromkeys(cover and round(cover * step**each, 2) for each in range(-steps, steps + 1)))

    return [Policy("cover", *covers) for covers in product(near(centre.setting), near(centre.upstream_setting))]


def _best(work: Workspace) -> Policy:
    return Policy(*work.db.execute("select policy, setting, upstream_setting from best_cover").fetchall()[0])


def _replay(work: Workspace, policies: list[Policy], periods: int, deepest: int) -> None:
    reviewed = {period for (period,) in work.db.execute("select distinct placed from reviews").fetchall()}
    with trying(work, policies, periods, "Seeking the best cover") as trial:
        for period in range(1 - periods, 1):
            if period in reviewed:
                _order(trial, period, deepest)
            pass_period(trial, period)
    work.create("commands/simulate/best_cover")


def _order(trial: Workspace, period: int, deepest: int) -> None:
    """Each place orders once it has sent what those below it asked for."""
    trial.create("commands/simulate/known_lots", period=period)
    for depth in range(deepest, -1, -1):
        trial.create("commands/simulate/rule_wishes", period=period, depth=depth)
        trial.create("commands/simulate/rule_transfers" if depth else "commands/simulate/rule_orders", "rule_orders")
        trial.append("commands/simulate/placed_lots", period=period, orders="rule_orders")
