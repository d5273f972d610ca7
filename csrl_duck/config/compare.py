"""The section that sets up `csrl compare`."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from csrl_duck.config.model import Learner, Loss, Settings
from csrl_duck.config.section import Section

FeatureSet = Literal["all_features", "primary", "icpf", "anchored", "random_subspace"]
ComparedLearner = Literal[Learner, "plain_network"]

# Every setting is named, even where it equals a run's default, so that tuning a run cannot change the experiment.
_PAPER_MODEL = {
    "selector": "boruta",
    "shadows": "shuffled",
    # BorutaPy 0.4.3 has n_estimators=1000 and max_iter=100, and runs one round fewer than max_iter.
    "trees": 1000,
    "rounds": 99,
    "clustering": "hierarchical",
    "icpf_scope": "cluster",
    "icpf_ties": "importance",
    "cost_handling": "native",
    # The patent gives no values for these, and takes no candidate that was not marked.
    "alpha": 0.3,
    "gamma": 0.3,
    "candidates": 0,
    "anchors": 3,
    "draws": 4,
    "members": 8,
    "combine": "mean",
}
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
    learners: Annotated[tuple[ComparedLearner, ...], _ONE_OR_SEVERAL, AfterValidator(_distinct)] | None = None
    """The learners that are fitted on each feature set. `plain_network` is the network with no penalty on its weights.
    If left out: `network`, `forest` and `xgboost`, and in the paper's protocol also `plain_network`."""
    losses: Annotated[tuple[Loss, ...], _ONE_OR_SEVERAL, AfterValidator(_distinct)] | None = None
    """The losses that each learner trains on. If left out: `llc`, and for a network also `qqc` and `nc`."""
    protocol: Literal["csrl", "paper"] = "csrl"
    """`paper` is our reconstruction of the paper's: one step ahead, raw demand, items of 50 periods or more,
    Boruta with BorutaPy's defaults, and networks trained for 2,000 steps. Keys that you set in `[model]` still win."""
    train_share: float = Field(default=0.77, ge=0.6, le=0.95)
    """The share of each item's periods, from the first on, that is for training."""

    @property
    def grid(self) -> list[tuple[ComparedLearner, Loss]]:
        plain: tuple[ComparedLearner, ...] = ("plain_network",) if self.protocol == "paper" else ()
        return [
            (learner, loss)
            for learner in self.learners or ("network", *plain, "forest", "xgboost")
            for loss in self.losses or (("llc", "qqc", "nc") if learner in ("network", "plain_network") else ("llc",))
        ]

    def settings(self, model: Settings) -> Settings:
        """The settings that the comparison uses: the protocol's, except for those that the user wrote."""
        if self.protocol != "paper":
            return model
        return Settings.model_validate(_PAPER_MODEL | model.model_dump(exclude_unset=True))
