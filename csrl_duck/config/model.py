"""The sections that choose features and models."""

from typing import Literal, Self

from pydantic import Field, model_validator

from csrl_duck.config.section import Names, Section
from csrl_duck.frequency import Frequency

Method = Literal[
    "auto", "pooled", "prior", "anchored", "icpf", "primary", "all_features", "random_subspace", "recent_quantile"
]
Learner = Literal["network", "linear", "forest", "xgboost", "lightgbm", "svm"]
Loss = Literal["llc", "qqc", "power", "smooth_l1", "nc"]
Selector = Literal["boruta", "boruta_py", "chi2", "correlation", "mutual_info", "rfe", "lasso", "tree"]
Clustering = Literal["hierarchical", "kmeans", "density", "spectral", "grid", "mixture"]


class Settings(Section):
    method: Method = "auto"
    """How forecasts are made."""
    learner: Learner = "network"
    """The model that each item fits on its own rows."""
    cost_handling: Literal["native", "reweight", "offset"] = "native"
    """How the learner follows the cost: in its own way, by reweighting rows, or by an out-of-sample offset."""
    loss: Loss = "llc"
    """What training and `quantity` minimise."""
    score: Loss | None = None
    """What `csrl.costs` charges. Follows `loss`, but is `llc` when that is `nc`."""
    s: float = Field(default=1.0, gt=0, le=4)
    """The `power` loss's exponent on overstock."""
    t: float = Field(default=1.0, gt=0, le=4)
    """The `power` loss's exponent on shortage."""
    delta: float = Field(default=1.0, gt=0)
    """The error, in units, at which `smooth_l1` turns from quadratic to linear."""
    selector: Selector = "boruta"
    """The primary selector, which marks each item's features."""
    shadows: Literal["shuffled", "rotated"] = "rotated"
    """How Boruta makes its shadow features."""
    trees: int = Field(default=20, ge=1, le=5000)
    """Trees in each round of Boruta."""
    rounds: int = Field(default=20, ge=8, le=1000)
    """The most rounds of Boruta."""
    clustering: Clustering = "hierarchical"
    """How items are grouped by their attributes."""
    clusters: int | None = Field(default=None, ge=1)
    """The number of clusters; chosen from the data if left out."""
    icpf_scope: Literal["cluster", "item"] = "cluster"
    """ICPF ranks every feature, or only those that the item itself marked."""
    icpf_ties: Literal["importance", "keep"] = "importance"
    """ICPF breaks a tie at the cut by mean importance, or keeps all that tie."""
    alpha: float = Field(default=0.3, ge=0, le=1)
    """The weight of an item's own marks in the anchored ranking."""
    gamma: float = Field(default=0.3, ge=0, le=1)
    """The weight of the marks from the cluster's pooled rows."""
    candidates: int = Field(default=12, ge=0)
    """If the item and its cluster mark fewer features than this, the next in rank join them. The patent has 0."""
    anchors: int = Field(default=3, ge=1)
    """Features that every member of the ensemble gets."""
    draws: int = Field(default=4, ge=0)
    """Ambiguity features drawn for each member."""
    members: int = Field(default=4, ge=1, le=200)
    """Learners in each item's ensemble."""
    combine: Literal["mean", "quantile", "regression"] = "mean"
    """How the members' forecasts become one."""
    pretrained: bool | str = False
    """Add a pretrained member to the blend: `true` for Chronos-2, or a Chronos model's folder or name on its hub."""
    min_history: int | None = Field(default=None, ge=10)
    """Periods that an item needs for a model of its own: 50, or 24 for monthly data."""
    seed: int = Field(default=0, ge=0, lt=2**31)
    """Results are a function of the data, the config and this."""

    @property
    def scoring(self) -> Loss:
        return self.score or ("llc" if self.loss == "nc" else self.loss)

    def least_history(self, frequency: Frequency) -> int:
        return self.min_history or frequency.min_history

    @property
    def learns(self) -> bool:
        """Whether the method estimates effects, and has any model."""
        return self.method != "recent_quantile"

    @property
    def blends(self) -> bool:
        """Whether the prior has a weight of its own, and so serves every item that has sold."""
        return self.method in ("auto", "pooled", "prior")

    @property
    def trains(self) -> bool:
        """Whether the method trains the pooled networks."""
        return self.method not in ("prior", "recent_quantile")

    @property
    def fits_items(self) -> bool:
        """Whether the method gives items models of their own."""
        return self.trains and self.method != "pooled"

    @model_validator(mode="after")
    def _weights_fit(self) -> Self:
        if self.alpha + self.gamma > 1 + 1e-9:
            raise ValueError(f"alpha + gamma is {self.alpha + self.gamma:g}, and must be at most 1.")
        return self


class FeatureSettings(Section):
    funnel: Names = ()
    """Stages from the widest on, such as views, carts, orders. Each is divided by the one before."""
    channels: dict[str, Names] = Field(default_factory=dict)
    """For a total, the columns whose share of it is a feature."""
    lost_sales: dict[str, str] = Field(default_factory=dict)
    """For a column of units ordered, the column of units paid for."""
    custom: dict[str, str] = Field(default_factory=dict)
    """Your own features, each a name and a SQL expression."""


class Backtest(Section):
    origins: int = Field(default=4, ge=1, le=400)
    """How many earlier origins to forecast from."""
    spacing: int | None = Field(default=None, ge=1)
    """Periods between origins; the horizon if left out."""
