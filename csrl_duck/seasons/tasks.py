"""The work on effects, as the UDFs of sql/features/seasons call it."""

from dataclasses import dataclass, replace

import numpy as np

from csrl_duck.frequency import Frequency
from csrl_duck.models.partition import Partition
from csrl_duck.models.state import State, to_bytes
from csrl_duck.seasons.adjustment import off_season, strength
from csrl_duck.seasons.effects import PARTS, Calendar, Effects, decompose
from csrl_duck.seasons.plans import Plans
from csrl_duck.seasons.smoothing import ratio

_LEAST_CALENDAR = 0.01
"""The least factor of all the calendar's parts together, whose errors multiply."""


@dataclass(frozen=True)
class Seasons:
    frequency: Frequency
    calendars: dict[int, Calendar]
    """By the number of the country."""
    market: tuple[int, ...]
    """The places among the plans of the selling price and the spillovers."""
    groups: np.ndarray | None = None
    """(groups, periods, parts): the logarithms of each group's effects. The last row, for no group, is 0."""
    common: State | None = None

    def of_groups(self, block: Partition) -> Partition:
        """Group 0 is all items. The others' effects are departures from its own."""
        numbers, demand, _ = self._matrices(block["rows"])
        calendar, periods = self.calendars[block["country"]], demand.shape[1]
        no_groups, no_plans = np.zeros((1, periods, 0, len(PARTS))), np.zeros((*demand.shape, 0))
        logs = decompose(demand[:1], calendar, no_groups, no_plans[:1]).calendar
        if len(demand) > 1:
            all_items = np.broadcast_to(logs[:, :, None], (len(demand) - 1, periods, 1, len(PARTS)))
            logs = np.concatenate([logs, decompose(demand[1:], calendar, all_items, no_plans[1:]).calendar - logs])
        return {"effects": {"group_number": numbers, "effects": logs.reshape(len(logs), -1)}}

    def plan_weights(self, block: Partition) -> Partition:
        """The plans' pooled slopes in a sample of the items. A high price is never a promotion."""
        _, demand, given = self._matrices(block["rows"])
        plans, calendar = Plans.standardise(given, np.isfinite(demand), self.market), self.calendars[block["country"]]
        no_groups = np.zeros((*demand.shape, 0, len(PARTS)))
        slopes = decompose(demand, replace(calendar, terms={}), no_groups, plans.values).common["short_slopes"]
        return {"weights": np.where(plans.market, slopes.clip(max=0), slopes)}

    def in_common(self, block: Partition) -> Partition:
        """The priors, from a sample of the items."""
        _, demand, given = self._matrices(block["rows"])
        plans = Plans.standardise(given, np.isfinite(demand), self.market)
        return {"state": to_bytes(self._decompose(block, demand, plans).common)}

    def of_items(self, block: Partition) -> Partition:
        """The effects go on to the end of the calendar."""
        items, demand, given = self._matrices(block["rows"])
        calendar, known = self.calendars[block["country"]], np.isfinite(demand)
        t, past = calendar.t, calendar.t <= 0
        plans = Plans.standardise(given, known, self.market)
        effects = self._decompose(block, demand, plans)
        columns = self._factors(demand, effects.calendar, plans.factors(effects.slopes), calendar.length, past)
        columns["by_chance"] = effects.by_chance

        keys = block["rows"]["key"]
        begun = t >= keys[np.searchsorted(keys[:, 0], items), 1:]
        at, ahead = np.nonzero(begun), np.nonzero(begun & (t > 0))
        log_length = np.log(calendar.length / calendar.length[past].mean())
        parts = np.column_stack([effects.calendar[ahead], log_length[ahead[1]]])
        return {
            "effects": {"item": items[at[0]], "t": t[at[1]], **{name: values[at] for name, values in columns.items()}},
            "ahead": {"item": items[ahead[0]], "t": t[ahead[1]], "parts": parts},
            "plans": {
                "item": items,
                "slope": ratio(effects.slopes, plans.size),
                "mean": plans.mean,
                "widest": plans.widest,
                "usual": plans.median_logs(effects.slopes, known),
            },
        }

    def _factors(
        self, demand: np.ndarray, logs: np.ndarray, planned: np.ndarray, length: np.ndarray, past: np.ndarray
    ) -> dict[str, np.ndarray]:
        """The columns of sql/features/seasons/item_effects.sql."""
        weekday, dates, season = np.exp(logs[..., 0]), np.exp(logs[..., 1:-1].sum(axis=2)), np.exp(logs[..., -1])
        calendar = np.maximum(weekday * dates * season, _LEAST_CALENDAR)
        divisor = calendar ** strength(demand, calendar, planned, self.frequency.year)
        return {
            "calendar_factor": divisor * length,
            "weak_factor": calendar / divisor,
            "weekday_factor": weekday,
            "season_factor": season,
            "day_factor": dates,
            "off_season": off_season(divisor, season, dates, past),
        }

    def _decompose(self, block: Partition, demand: np.ndarray, plans: Plans) -> Effects:
        assert self.groups is not None
        groups = self.groups[block["items"]["groups"]].transpose(0, 2, 1, 3)
        return decompose(demand, self.calendars[block["country"]], groups, plans.values, self.market, self.common)

    def _matrices(self, rows: Partition) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The series' numbers, their demand for a period of the shortest length, and their plans."""
        calendar = next(iter(self.calendars.values()))
        t = calendar.t
        series, place = np.unique(rows["key"][:, 0], return_inverse=True)
        given = rows.get("plans", np.zeros((len(place), 0)))
        demand, plans = np.full((len(series), len(t)), np.nan), np.full((len(series), len(t), given.shape[1]), np.nan)
        at = place, rows["key"][:, 1] - t[0]
        demand[at], plans[at] = rows["demand"], given
        return series, demand / calendar.length, plans
