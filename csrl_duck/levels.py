"""The probability levels at which every forecast distribution is stored.

A distribution is its quantiles at these levels: linear between them, flat beyond the ends.
Where demand is whole, it is that quantile function rounded.
"""

LEVELS: tuple[float, ...] = (
    *(0.001, 0.01, 0.025),
    *(twentieth / 20 for twentieth in range(1, 19)),
    *(0.925, 0.95, 0.975, 0.99, 0.995, 0.999),
)
