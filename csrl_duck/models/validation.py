"""Forecasts of training rows by models that saw only earlier periods."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from csrl_duck.models.examples import Examples

# The shares of the periods at which a model is fitted, and at which the last one's forecasts end.
_CUTS = (0.4, 0.7, 1.0)


def out_of_sample(
    examples: Examples, forecast: Callable[[Examples, Examples], np.ndarray]
) -> tuple[Examples, np.ndarray]:
    """The later rows, and what `forecast(earlier, later)` made of them. A single period can only forecast itself."""
    starts = np.append(np.unique(examples.period, return_index=True)[1], len(examples.y))
    cuts = np.unique(starts[np.maximum(np.multiply(_CUTS, examples.periods).astype(int), 1)])
    if len(cuts) == 1:
        return examples, forecast(examples, examples)
    forecasts = [
        forecast(examples.take(slice(start)), examples.take(slice(start, end))) for start, end in pairwise(cuts)
    ]
    return examples.take(slice(cuts[0], None)), np.vstack(forecasts)
