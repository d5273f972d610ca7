"""Estimates the demand of periods in which stock ran out."""

from dataclasses import replace

import numpy as np

from csrl_duck.models.examples import Examples


def uncap(examples: Examples, seed: int) -> Examples:
    """Replaces each capped `y` by a draw from the Kaplan-Meier distribution of `y` at or above it.

    Where the largest values are capped, the chance left over lies beyond them in an exponential tail.
    """
    y, capped = examples.y, examples.capped
    if not capped.any():
        return examples

    # Among equal values the capped come first. Their demand may have been just that: an empty shelf says nothing.
    order = np.lexsort((~capped, y))
    survival = np.cumprod(1 - ~capped[order] / np.arange(len(y), 0, -1))
    survival_at_cap = survival[np.searchsorted(y[order], y[capped])]

    # Rows that share a period share a draw.
    _, period = np.unique(examples.period[capped], return_inverse=True)
    drawn = survival_at_cap * (1 - np.random.default_rng(seed).random(period.max() + 1))[period]
    rank = np.searchsorted(-survival, -drawn, side="right")

    # Half the spread, since demand's tail thins faster than an exponential with the same spread.
    tail_length = (np.std(y) or np.mean(y)) / 2
    uncapped = y.copy()
    beyond = y.max() + tail_length * np.log(np.maximum(survival[-1] / drawn, 1))
    uncapped[capped] = np.where(rank < len(y), y[order][np.minimum(rank, len(y) - 1)], beyond)
    return replace(examples, y=uncapped, capped=np.zeros_like(capped))
