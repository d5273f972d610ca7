"""The section that sets up `csrl compare`."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from csrl_duck.config.model import Learner, Loss
from csrl_duck.config.section import Section

FeatureSet = Literal["all_features", "primary", "icpf", "anchored", "random_subspace"]

_ONE_OR_SEVERAL = BeforeValidator(lambda value: (value,) if isinstance(value, str) else value)


def _distinct(choices: tuple[str, ...]) -> tuple[str, ...]:
    if not choices:
        raise ValueError("the list is empty. Name at least one, or leave the key out.")
    return tuple(dict.fromkeys(choices))


class Compare(Section):
    methods: Annotated[tuple[FeatureSet, ...], _ONE_OR_SEVERAL, AfterValidator(_distinct)] = (
        "all_features",
        "primary",
        "icpf",
        "anchored",
        "random_subspace",
    )
    """The feature sets to compare."""
    learners: Annotated[tuple[Learner, ...], _ONE_OR_SEVERAL, AfterValidator(_distinct)] = (
        "network",
        "forest",
        "xgboost",
    )
    """The learners that are fitted on each feature set."""
    losses: Annotated[tuple[Loss, ...], _ONE_OR_SEVERAL, AfterValidator(_distinct)] | None = None
    """The losses that each learner trains on. If left out: `llc`, and for the network also `qqc` and `nc`."""
    protocol: Literal["csrl", "paper"] = "csrl"
    """`paper` is our reconstruction of the paper's: one step ahead, unscaled demand, items of 50 periods or more."""
    train_share: float = Field(default=0.77, ge=0.6, le=0.95)
    """The share of each item's periods, from the first on, that is for training."""

    @property
    def grid(self) -> list[tuple[Learner, Loss]]:
        return [
            (learner, loss)
            for learner in self.learners
            for loss in self.losses or (("llc", "qqc", "nc") if learner == "network" else ("llc",))
        ]
