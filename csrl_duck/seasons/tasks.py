"""The work on effects, as the UDFs of sql/seasons call it."""

from dataclasses import dataclass

import numpy as np

from csrl_duck.frequency import Frequency
from csrl_duck.models.partition import Partition
from csrl_duck.models.state import State, to_bytes
from csrl_duck.seasons.effects import PARTS, Calendar, Effects, decompose
from csrl_duck.seasons.shifts import level_before
from csrl_duck.seasons.smoothing import blurred, ratio

_LEAST_FACTOR, _ASLEEP = 0.01, 0.1


@dataclass(frozen=True)
class Seasons:
    frequency: Frequency
    calendars: dict[int, Calendar]
    """By the number of the country."""
    price: int | None
    """The place of the selling price among the plans."""
    since: int = 0
    """The calendars and the groups' effects are from so many periods before the origin."""
    groups: np.ndarray | None = None
    """(groups, periods, parts): the logarithms of each group's effects. The last row, for no group, is 0."""
    common: State | None = None

    def of_groups(self, block: Partition) -> Partition:
        """Group 0 is all items. The others' effects are departures from its own."""
        numbers, demand, _ = self._matrices(block["rows"])
        calendar, nothing = self.calendars[block["country"]], np.zeros((*demand.shape, 0))
        logs = np.zeros((*demand.shape, len(PARTS)))
        logs[:1] = decompose(demand[:1], calendar, logs[:1, :, None][:, :, :0], nothing[:1]).calendar
        if len(demand) > 1:
            above = np.broadcast_to(logs[0, :, None], (len(demand) - 1, demand.shape[1], 1, len(PARTS)))
            logs[1:] = decompose(demand[1:], calendar, above, nothing[1:]).calendar - logs[0]
        return {"effects": {"group_number": numbers, "effects": logs.reshape(len(logs), -1)}}

    def in_common(self, block: Partition) -> Partition:
        _, demand, plans = self._matrices(block["rows"])
        return {"state": to_bytes(self._decompose(block, demand, self._scaled(plans, demand)[0]).common)}

    def of_items(self, block: Partition) -> Partition:
        """The block's demand ends at its period `last`. The effects go on to the end of the calendar."""
        items, demand, plans = self._matrices(block["rows"])
        plans, mean, widest, size = self._scaled(plans, demand)
        effects, known, sold = self._decompose(block, demand, plans), np.isfinite(demand), np.nan_to_num(demand)
        t, length = self.calendars[block["country"]].t - self.since, self.calendars[block["country"]].length
        logs, is_price = plans * effects.slopes[:, None], np.arange(plans.shape[2]) == self.price
        planned = np.exp(sum(logs.sum(axis=2, where=part).clip(-4, 4) for part in (is_price, ~is_price)))
        days, season = np.exp(effects.calendar[..., 1:-1].sum(axis=2)), np.exp(effects.calendar[..., -1])
        calendar = np.maximum(np.exp(effects.calendar[..., 0]) * days * season, _LEAST_FACTOR)
        shift, past = np.ones_like(planned), t <= block["last"]
        shift[:, past] = level_before(sold[:, past], (calendar * planned * known)[:, past], self.frequency)

        def missed(factor: np.ndarray) -> np.ndarray:
            level = ratio(*(blurred(part, self.frequency.year // 4) for part in (sold, factor * known)))
            return (known * ratio((sold - level * factor) ** 2, level)).sum(axis=1)

        # Dividing by a faint pattern would add more noise than it takes away. That is left to the models, as a feature.
        explained = 1 - ratio(missed(calendar * planned * shift), missed(planned * shift), 1)
        divided = calendar ** np.clip((explained - 0.05) / 0.25, 0, 1)[:, None]
        # So little sells that it says nothing of the level. Nor does the part of a period at a season's edge.
        still = np.pad(days * np.minimum(season, 1) < _ASLEEP, ((0, 0), (1, 1)))
        asleep = (still[:, :-2] | still[:, 1:-1] | still[:, 2:]) & (divided != 1)
        columns = {"factor": divided * length, "faint": calendar / divided, "shift": shift, "season": season}
        columns |= {"days": days, "off_season": asleep | (divided < _ASLEEP)}
        # An explanation sets each plan against its most usual value, such as no promotion.
        usual = np.sort(np.where(known[..., None], logs, np.inf), axis=1)
        usual = np.nan_to_num(np.take_along_axis(usual, known.sum(axis=1)[:, None, None] // 2, 1), posinf=0)
        begun = t >= block["rows"]["key"][np.searchsorted(block["rows"]["key"][:, 0], items), 1:]
        at, ahead = np.nonzero(begun), np.nonzero(begun & (t > 0))
        parts = np.column_stack([effects.calendar[ahead], np.log(length / length.mean())[ahead[1]]])
        plan_facts = {"mean": mean, "widest": widest, "usual": usual}
        return {
            "effects": {"item": items[at[0]], "t": t[at[1]], **{name: values[at] for name, values in columns.items()}},
            "ahead": {"item": items[ahead[0]], "t": t[ahead[1]], "parts": parts},
            "plans": {"item": items, "slope": ratio(effects.slopes, size[:, 0])}
            | {name: values[:, 0] for name, values in plan_facts.items()},
        }

    def _decompose(self, block: Partition, demand: np.ndarray, plans: np.ndarray) -> Effects:
        assert self.groups is not None
        groups = self.groups[block["items"]["groups"]].transpose(0, 2, 1, 3)
        return decompose(demand, self.calendars[block["country"]], groups, plans, self.price, self.common)

    def _matrices(self, rows: Partition) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        calendar = next(iter(self.calendars.values()))
        t = calendar.t
        series, place = np.unique(rows["key"][:, 0], return_inverse=True)
        given = rows.get("plans", np.zeros((len(place), 0)))
        demand, plans = np.full((len(series), len(t)), np.nan), np.full((len(series), len(t), given.shape[1]), np.nan)
        at = place, rows["key"][:, 1] + self.since - t[0]
        demand[at], plans[at] = rows["demand"], given
        return series, demand / calendar.length, plans

    def _scaled(self, plans: np.ndarray, demand: np.ndarray) -> tuple[np.ndarray, ...]:
        """Departures from the `mean`, no further out than the `widest` seen, as shares of a `size`; and those."""
        if self.price is not None:
            with np.errstate(divide="ignore", invalid="ignore"):
                plans[..., self.price] = np.log(plans[..., self.price])
        seen = np.isfinite(plans) & np.isfinite(demand)[..., None]
        past = np.where(seen, plans, 0)
        mean = ratio(past.sum(axis=1, keepdims=True), seen.sum(axis=1, keepdims=True))
        size, widest = (np.abs(part).max(axis=1, keepdims=True) for part in (past, (past - mean) * seen))
        if self.price is not None:
            size[..., self.price], widest[..., self.price] = 1, widest[..., self.price] + 0.5
        widest *= seen.any(axis=1, keepdims=True)
        return ratio(np.where(np.isfinite(plans), plans - mean, 0).clip(-widest, widest), size), mean, widest, size
