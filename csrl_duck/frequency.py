"""The lengths that a period can have, and what "recent", "a season" and "enough history" mean for each."""

from dataclasses import dataclass, replace
from typing import Literal

FrequencyName = Literal["day", "week", "fortnight", "four_weeks", "month", "quarter", "year"]


@dataclass(frozen=True)
class Frequency:
    """All spans but `days` and `months` are in periods."""

    name: str
    adjective: str
    days: int
    """The most days in a period."""
    months: int
    """The months in a period, if it is made of whole months."""
    lags: int
    short: int
    """The latest stretch of sales or forecasts."""
    medium: int
    """How far back a run looks for a lasting bias, and how far after the sales the stock may be counted."""
    long: int
    year: int
    years: int
    """How many earlier years tell of a season."""
    bandwidth: int
    """A local level is a mean over twice this many periods to each side."""
    context: int
    """The prior reads at most this many periods, which is as many as it was trained on."""
    year_smoothing: int
    """Periods on each side of last year's date that are averaged with it."""
    smoothing: dict[str, float]
    """The weight of the newest period in each exponential mean. `level` scales the demand."""
    half_life: int
    """Pooled models weigh a row half as much when it is this much older."""
    training: int
    """Models train on at most this many of the latest periods."""
    memory: int
    """Features look back at most this far, which also keeps exponential weights within a double."""
    recent: int
    """The window of the recent-quantile rule."""
    min_history: int
    """The history that an item needs for a model of its own."""
    quiet: int
    """The least time without a sale after which an item may have stopped."""
    outage: int
    """The longest that a feed is taken to be down, and not closed for good."""

    @property
    def daily(self) -> bool:
        return self.days == 1

    @property
    def mean_days(self) -> float:
        return self.days if self.days in (1, 7, 14, 28) else 365.25 / self.year

    @property
    def seasons(self) -> int:
        """How far back the effects of the calendar are estimated."""
        return max(6 * self.year, self.memory + 1)

    def __str__(self) -> str:
        return noun(self.name)


def noun(name: str) -> str:
    return "four-week period" if name == "four_weeks" else name


def own_frequency(lengths: list[int]) -> Frequency:
    """For the business's own periods, of so many days: the spans of the frequency that is most like them."""
    mean = sum(lengths) / len(lengths)
    like = min(FREQUENCIES.values(), key=lambda other: abs(other.mean_days / mean - 1))
    return replace(
        like,
        name="period",
        adjective="in periods of their own",
        days=max(lengths),
        months=0,
        year=max(round(365.25 / mean), 1),
    )


# fmt: off
DAY = Frequency(
    "day", "daily", days=1, months=0, lags=3, short=7, medium=28, long=91, year=364, years=3, year_smoothing=3,
    smoothing={"fast": 0.2, "level": 0.05, "slow": 0.015}, bandwidth=14, context=1120,
    half_life=180, training=730, memory=1200, recent=28, min_history=50, quiet=56, outage=28,
)
WEEK = Frequency(
    "week", "weekly", days=7, months=0, lags=3, short=4, medium=13, long=52, year=52, years=5, year_smoothing=1,
    smoothing={"fast": 0.3, "level": 0.1, "slow": 0.03}, bandwidth=2, context=280,
    half_life=78, training=260, memory=370, recent=13, min_history=50, quiet=13, outage=6,
)
MONTH = Frequency(
    "month", "monthly", days=31, months=1, lags=2, short=3, medium=6, long=12, year=12, years=5, year_smoothing=0,
    smoothing={"fast": 0.5, "level": 0.2, "slow": 0.06}, bandwidth=1, context=140,
    half_life=36, training=120, memory=150, recent=12, min_history=24, quiet=6, outage=2,
)
FORTNIGHT = replace(
    MONTH, name="fortnight", adjective="fortnightly", days=14, months=0, long=26, year=26, context=140,
    smoothing={"fast": 0.4, "level": 0.15, "slow": 0.045}, half_life=52, training=180, memory=240, recent=13, outage=3,
)
FOUR_WEEKS = replace(MONTH, name="four_weeks", adjective="four-weekly", days=28, months=0, long=13, year=13, recent=13)
QUARTER = replace(
    MONTH, name="quarter", adjective="quarterly", days=92, months=3, short=2, medium=4, long=8, year=4, context=60,
    smoothing={"fast": 0.6, "level": 0.3, "slow": 0.1},
    half_life=16, training=60, memory=80, recent=8, min_history=16, quiet=4, outage=1,
)
YEAR = replace(
    QUARTER, name="year", adjective="yearly", days=366, months=12, medium=3, long=5, year=1, context=30,
    half_life=10, recent=5, min_history=12, quiet=3,
)
# fmt: on
FREQUENCIES = {each.name: each for each in (DAY, WEEK, FORTNIGHT, FOUR_WEEKS, MONTH, QUARTER, YEAR)}
