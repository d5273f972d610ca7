"""One period that really happened, on the shelves of one policy."""

from typing import NamedTuple

import numpy as np

from csrl_duck.compiled import cached_njit
from csrl_duck.decisions.shelf import DUST, serve
from csrl_duck.models.partition import Partition


class Claims(NamedTuple):
    """A row for each claim and shelf that it takes from. A kit has several, which are met together or not at all."""

    starts: np.ndarray
    """The first row of each claim, and then the number of rows."""
    shelf: np.ndarray
    units: np.ndarray
    wanted: np.ndarray
    whole: np.ndarray


def end_period(given: Partition) -> Partition:
    """For the lots and claims of sql/commands/simulate/period_ends.sql. Transfers are the claims with no seller."""
    period, lots, rows = given["period"], given["lots"], given["claims"]
    (of_lot, arrives, placed), (turn, seller, of_row) = (
        each["key"].reshape(-1, 3).astype(np.int64).T for each in (lots, rows)
    )
    items, shelves = np.unique(np.concatenate([of_lot, of_row]), return_inverse=True)
    lot_shelf, row_shelf = np.split(shelves, [len(of_lot)])

    def total(units: np.ndarray, shelf: np.ndarray = lot_shelf) -> np.ndarray:
        return np.bincount(shelf, units, len(items)).astype(float)

    supplied, expired = (total(lots["units"] * (when <= period)) for when in (arrives, lots["expires"]))
    first = np.flatnonzero((np.diff(turn, prepend=-1) != 0) | (np.diff(seller, prepend=-1) != 0))
    claims = Claims(np.append(first, len(seller)), row_shelf, rows["units"], rows["wanted"], rows["whole"])
    met, used, waste = _meet(claims, supplied, expired)
    left = _left_of(lots["units"], lot_shelf, used)
    kept, sells = left > DUST, seller[first] >= 0
    described = {"item": of_lot, "placed": placed, "arrives": arrives, "units": left.round(9)}
    taken = np.repeat(met, np.diff(claims.starts)) * claims.units
    return {
        "lots": {name: values[kept] for name, values in (lots | described).items()},
        "shelves": {
            "item": items,
            "stock": (supplied - used).round(9),
            "waste": waste.round(9),
            "passed_on": total(taken * (seller != of_row), row_shelf).round(9),
        },
        "sellers": {
            "item": seller[first][sells],
            "sales": met[sells].round(9),
            "owed": (claims.wanted[first] - met)[sells].round(9) * given["backorders"],
        },
    }


@cached_njit(nogil=True)
def _meet(claims: Claims, supplied: np.ndarray, expired: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """In their turn. Returns how much of each claim is met, and each shelf's units used and wasted."""
    met, used, waste = claims.wanted[claims.starts[:-1]], np.zeros(len(supplied)), np.zeros(len(supplied))
    for claim, wanted in enumerate(met.copy()):
        rows = range(claims.starts[claim], claims.starts[claim + 1])
        for row in rows:
            shelf, units = claims.shelf[row], claims.units[row]
            possible = wanted - serve(used[shelf], wanted * units, supplied[shelf], 0.0, False)[1] / units
            met[claim] = min(met[claim], np.floor(possible + DUST) if claims.whole[row] else possible)
        for row in rows:
            used[claims.shelf[row]] += met[claim] * claims.units[row]
    for shelf in range(len(used)):
        used[shelf], _, waste[shelf] = serve(used[shelf], 0.0, supplied[shelf], expired[shelf], False)
    return met, used, waste


@cached_njit(nogil=True)
def _left_of(units: np.ndarray, shelves: np.ndarray, used: np.ndarray) -> np.ndarray:
    """Of each lot, when the oldest come first."""
    left, to_take = units.copy(), used.copy()
    for lot, shelf in enumerate(shelves):
        taken = min(units[lot], to_take[shelf])
        left[lot] -= taken
        to_take[shelf] -= taken
    return left
