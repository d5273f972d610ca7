"""The building blocks: Boruta, and fitting on a cost, for each group of a user's own feature table."""

import json
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

import numpy as np
import pyarrow as pa
from pydantic import Field, ValidationError
from safetensors import SafetensorError

from csrl_duck.api.feature_tables import FeatureTable, each_group, matrix, numbers
from csrl_duck.api.packing import Call, unpack
from csrl_duck.config import explain
from csrl_duck.config.model import Learner, Loss, Selector
from csrl_duck.config.section import Names, Section
from csrl_duck.cost import Cost
from csrl_duck.engine.templates import render
from csrl_duck.errors import InputError
from csrl_duck.models.examples import Examples
from csrl_duck.models.handling import HANDLINGS, predict_handled
from csrl_duck.models.learners import learner_named
from csrl_duck.models.state import from_bytes, to_bytes
from csrl_duck.selection.selectors import SelectorSettings, select
from csrl_duck.sources.partitions import select_files

_FEWEST_ROWS = 5


class Boruta(FeatureTable):
    """Selects features. Returns the keys, `feature`, `selected` and `importance`."""

    returns: ClassVar = "struct(feature varchar, selected boolean, importance double)[]"

    selector: Selector = "boruta"
    """How features are selected."""
    trees: int = Field(default=100, ge=1, le=5000)
    """Trees in each round of Boruta."""
    rounds: int = Field(default=40, ge=8, le=1000)
    """The most rounds of Boruta."""

    def of_group(self, group: pa.StructScalar) -> list[dict[str, Any]]:
        names, x, y = self.arrays(unpack(group["rows"]))
        # Rows in time order resemble their neighbours, which a shuffled shadow would not.
        settings = SelectorSettings(self.selector, "rotated" if self.date_col else "shuffled", self.trees, self.rounds)
        marks = select(x, y, settings, self.seed)
        return [
            {"feature": name, "selected": bool(marked), "importance": float(importance)}
            for name, marked, importance in zip(names, *marks, strict=True)
        ]


class Fit(FeatureTable):
    """Fits a model on the cost. Returns the keys and `model`, which is NULL for a group of under five rows.

    A model is a BLOB of plain arrays, so loading one runs no code.
    """

    returns: ClassVar = "blob"

    over_cost: float | str
    """The cost of one unit too many: a number, or a column that is constant in each group."""
    under_cost: float | str
    """The cost of one unit too few, in the same way."""
    learner: Learner = "network"
    """The kind of model."""
    loss: Loss = "llc"
    """What training minimises."""
    s: float = Field(default=1.0, gt=0, le=4)
    """The `power` loss's exponent on overstock."""
    t: float = Field(default=1.0, gt=0, le=4)
    """The `power` loss's exponent on shortage."""
    delta: float = Field(default=1.0, gt=0)
    """The error at which `smooth_l1` turns from quadratic to linear."""
    cost_handling: Literal["native", "reweight", "offset"] = "native"
    """How the learner follows the cost."""

    def of_group(self, group: pa.StructScalar) -> bytes | None:
        rows = unpack(group["rows"])
        names, x, y = self.arrays(rows, [cost for cost in (self.over_cost, self.under_cost) if isinstance(cost, str)])
        if len(y) < _FEWEST_ROWS:
            return None
        if not self.date_col:  # Learners validate on their later rows, which must then be a fair sample.
            order = np.random.default_rng(self.seed).permutation(len(y))
            x, y = x[order], y[order]
        prices = self._price(rows, "over_cost"), self._price(rows, "under_cost")
        cost = Cost(*prices, self.loss, self.s, self.t, self.delta)
        examples = Examples(x, y, np.ones(len(y)), np.zeros(len(y), bool), np.arange(len(y)))
        fit = HANDLINGS[self.cost_handling]
        state = fit(learner_named(self.learner), examples, [np.arange(len(names))], cost, self.seed)
        recipe = json.dumps({"learner": self.learner, "features": names})
        return to_bytes(state | {"recipe": np.frombuffer(recipe.encode(), np.uint8)})

    def _price(self, rows: pa.Table, argument: str) -> float:
        written = getattr(self, argument)
        prices = np.unique(numbers(rows, written) if isinstance(written, str) else written)
        if len(prices) > 1 or not prices[0] > 0:
            found = ", ".join(f"{price:g}" for price in prices[:3])
            raise InputError(f"{argument} must be one number above 0 for each model, and is {found}.")
        return float(prices[0])


class Predict(Section):
    """Returns the table with a column `prediction`: neither rounded nor kept above 0, and NULL with no model."""

    returns: ClassVar = "double[]"

    features: str
    """The table to predict for."""
    models: str
    """The table that `csrl_fit` returned."""
    item_col: Names = ()
    """The columns that match each row to its model."""

    def of_group(self, group: pa.StructScalar) -> list[float | None]:
        rows, models = unpack(group["rows"]), group["models"].as_py() or [None]
        if len(models) > 1:
            raise InputError(f"{self.models} has {len(models)} models for the same rows. Name its keys in item_col.")
        if models[0] is None or not len(rows):
            return [None] * len(rows)
        try:
            state = from_bytes(models[0])
            recipe = json.loads(state.pop("recipe").tobytes())
        except (SafetensorError, KeyError, TypeError):
            raise InputError(f"The column `model` of {self.models} was not made by csrl_fit.") from None
        x = matrix(rows, recipe["features"])
        return predict_handled(learner_named(recipe["learner"]), state, x)[:, 0].tolist()


@dataclass(frozen=True)
class Block:
    """A table function whose arguments are the fields of `kind`, and whose query is sql/functions/<its name>.sql."""

    kind: type[Boruta | Fit | Predict]

    @property
    def parameters(self) -> list[str]:
        return list(self.kind.model_fields)

    @property
    def returns(self) -> str:
        return self.kind.returns

    def select(self, given: dict[str, Any], call: Call) -> str:
        template = f"functions/{self.kind.__name__.lower()}"
        return render(template, call=call, given=self._checked(given), select_files=select_files)

    def answer(self, given: dict[str, Any], inputs: pa.StructArray) -> pa.Array:
        return each_group(self._checked(given).of_group, inputs)

    def _checked(self, given: dict[str, Any]) -> Boruta | Fit | Predict:
        try:
            return self.kind.model_validate(given)
        except ValidationError as error:
            raise InputError(*map(explain, error.errors())) from None
