"""Boruta (Kursa and Rudnicki, 2010) as one compiled kernel, with the test and defaults of BorutaPy.

Each round joins shadows of the surviving features, at least five, to the data and grows a forest. A feature
scores a hit if it is more important than the best shadow. A binomial test on the hits confirms or rejects it,
corrected for the number of features (Benjamini-Hochberg) and of rounds (Bonferroni), so that no verdict comes
before the eighth round. What is undecided at the end is not marked, so the rounds stop as soon as every undecided
feature has missed too often ever to be confirmed. That changes no mark.

A hasty search takes two short cuts. It rejects a feature as soon as that can no longer be confirmed, and it splits
no node of under twelve distinct rows.

A shuffled shadow is too easy to beat for a series that drifts. A rotated one drifts as its feature does. But a
rotated weekday is still a weekday, and would hide the real one, so cyclic columns are always shuffled.
"""

from functools import cache
from itertools import accumulate
from math import comb

import numpy as np

from csrl_duck.compiled import cached_njit
from csrl_duck.selection.forest import grow_forest, inner
from csrl_duck.selection.marks import ALPHA, Marks, SelectorSettings
from csrl_duck.selection.shadows import bin_column, copy, is_cyclic, rotate, shuffle

_FEWEST_SHADOWS = 5
_FEWEST_ROUNDS = 8  # Importances need them even when the marks do not.
_HASTY_ROWS = 12
_REJECTED, _PENDING, _CONFIRMED = -1, 0, 1


def boruta(x: np.ndarray, y: np.ndarray, settings: SelectorSettings, seed: int) -> Marks:
    """Mark the confirmed features. Importance is the forests' total, of which a rejected feature gets no more."""
    columns = np.ascontiguousarray(x.T)
    verdicts, importance = _run_rounds(
        columns,
        np.sort(columns),  # NumPy's sort is vectorised and releases the GIL.
        y.astype(np.float32),
        settings.shadows == "rotated",
        settings.trees,
        settings.hasty,
        settings.rounds,
        _most_misses(settings.rounds),
        np.uint64(seed),
    )
    return Marks(verdicts == _CONFIRMED, importance)


@cache
def _most_misses(rounds: int) -> int:
    """How often a feature can miss and still be confirmed in the last round."""
    ways = accumulate(comb(rounds, misses) for misses in range(rounds))
    return sum(count / 2**rounds <= ALPHA / rounds for count in ways) - 1


@inner
def _significant(chance: np.ndarray, counts: np.ndarray, alive: np.ndarray, rounds: int) -> int:
    """The greatest count, of hits or of misses, that is too low to be chance; -1 if there is none."""
    discovered = bonferroni = -1
    tail = 0.0
    for count in range(rounds + 1):
        tail += chance[count]
        if tail > ALPHA:
            break
        rank = present = 0
        for position in range(len(alive)):
            rank += counts[alive[position]] <= count
            present += counts[alive[position]] == count
        if present and tail <= ALPHA * rank / len(alive):
            discovered = count
        if tail <= ALPHA / rounds:
            bonferroni = count
    return min(discovered, bonferroni)


@cached_njit(nogil=True, error_model="numpy")
def _run_rounds(
    columns: np.ndarray,
    ordered: np.ndarray,
    y: np.ndarray,
    rotated: bool,
    trees: int,
    hasty: bool,
    rounds: int,
    most_misses: int,
    state: np.uint64,
) -> tuple[np.ndarray, np.ndarray]:
    p, n = columns.shape
    bins, joined = np.empty((p, n), np.uint8), np.empty((2 * p + 2 * _FEWEST_SHADOWS, n), np.uint8)
    rotates, alive = np.empty(p, np.uint32), np.empty(p, np.uint32)
    for feature in range(p):
        bin_column(columns[feature], ordered[feature], bins[feature])
        rotates[feature] = rotated and not is_cyclic(bins[feature])
        alive[feature] = feature
    verdicts, hits, misses, total = np.zeros(p), np.zeros(p), np.zeros(p), np.zeros(p)
    chance = np.zeros(rounds + 1)  # of each number of heads in as many tosses as there have been rounds
    chance[0] = 1

    for done in range(1, rounds + 1):
        width = shadows = len(alive)
        while shadows < _FEWEST_SHADOWS:
            shadows *= 2
        for position in range(width):
            copy(bins[alive[position]], joined[position])
        for position in range(shadows):
            feature = alive[position % width]
            if rotates[feature]:
                state = rotate(bins[feature], joined[width + position], state)
            else:
                state = shuffle(bins[feature], joined[width + position], state)
        state, importance = grow_forest(joined[: width + shadows], y, trees, _HASTY_ROWS if hasty else 2, state)

        best_shadow = 0.0
        for position in range(width, width + shadows):
            best_shadow = max(best_shadow, importance[position])
        for position in range(width):
            total[alive[position]] += importance[position]
            hits[alive[position]] += importance[position] > best_shadow
            misses[alive[position]] += importance[position] <= best_shadow
        for heads in range(done, 0, -1):
            chance[heads] = (chance[heads] + chance[heads - 1]) / 2
        chance[0] /= 2

        few_hits, few_misses = _significant(chance, hits, alive, done), _significant(chance, misses, alive, done)
        survivors = hopeful = 0
        for position in range(width):
            feature = alive[position]
            hopeless = misses[feature] > most_misses
            if verdicts[feature] == _PENDING and misses[feature] <= few_misses:
                verdicts[feature] = _CONFIRMED
            elif verdicts[feature] == _PENDING and (hits[feature] <= few_hits or (hasty and hopeless)):
                verdicts[feature] = _REJECTED
            alive[survivors] = feature
            survivors += verdicts[feature] != _REJECTED
            hopeful += verdicts[feature] == _PENDING and not hopeless
        alive = alive[:survivors]
        if not hopeful and (hasty or done >= _FEWEST_ROUNDS):
            break
    return verdicts, total
