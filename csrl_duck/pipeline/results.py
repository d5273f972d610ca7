"""From the models' distributions to the tables that users read."""

from csrl_duck.decisions.mixtures import mix_plans
from csrl_duck.decisions.totals import DEFAULT_CORRELATION, fit_correlation, sum_periods
from csrl_duck.engine.steps import Batched, Fallback, Step, Udf
from csrl_duck.models.partition import Partition


def _usual_correlation(sample: Partition) -> Partition:
    return {"correlation": DEFAULT_CORRELATION}


_CORRELATE = Udf(
    "fit_correlation",
    lambda work: fit_correlation,
    "correlation double",
    Fallback("the learning of how errors last", result=_usual_correlation),
)
_SUM = Udf("sum_periods", lambda work: sum_periods, "sums struct(item integer, periods integer, quantiles double[])[]")
_MIX = Udf("mix_plans", lambda work: mix_plans, "periods struct(item integer, t integer, quantiles double[])[]")
MIXING = Batched((Step("planning/mixed_distributions", when="adjusting unplanned", udf=_MIX),), effort=0.3)
CORRELATING = Step("results/correlations", when="fitting", udf=_CORRELATE, kept=True)
STEPS = (
    MIXING,
    Step("results/item_sources"),
    Step("results/own_history_distributions"),
    Step("results/borrowed_distributions"),
    Step("results/unaltered_distributions"),
    Step("planning/override_changes", when="overriding"),
    Step("results/distributions"),
    Batched(
        (
            Step("results/forecasts"),
            Step("results/sums", udf=_SUM),
            Step("results/totals"),
            Step("planning/explanations", when="explained"),
            Step("results/promotions"),
            Step("results/actuals"),
        ),
        "Choosing quantities",
        passing=("promotions",),
        effort=0.3,
    ),
    Step("results/selected_features", when="own_models"),
    Step("results/decompositions", when="own_models"),
    Step("results/item_notes"),
    Step("results/item_attributes"),
    Step("results/dates"),
)
