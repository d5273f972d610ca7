{# The item's own demand up to the origin. #}
{% set class = "transaction records" %}
{% set units = frequency | string ~ "s" %}
{% for name, value, description in [
    ("demand_last", "now.adjusted", "Demand in the latest " ~ frequency | string),
    ("demand_mean_" ~ frequency.short, "now.mean_short", "Mean demand over the last " ~ frequency.short ~ " " ~ units),
    ("demand_mean_" ~ (2 * frequency.short), "now.mean_double", "Mean demand over the last " ~ (2 * frequency.short) ~ " " ~ units),
    ("demand_mean_" ~ frequency.medium, "now.mean_medium", "Mean demand over the last " ~ frequency.medium ~ " " ~ units),
    ("demand_fast_mean", "now.fast", "Very recent demand"),
    ("demand_slow_mean", "now.slow", "Long-run demand"),
    ("demand_lifetime_mean", "now.lifetime_mean", "Mean demand over the whole history"),
    ("demand_typical", "pow(now.root, 2)", "Recent demand, with spikes played down"),
    ("demand_typical_slow", "pow(now.root_slow, 2)", "Long-run demand, with spikes played down"),
    ("demand_spread", "sqrt(now.variance)", "How much demand varies"),
    ("demand_min_" ~ frequency.short, "now.lowest", "The lowest demand of the last " ~ frequency.short ~ " " ~ units),
    ("demand_max_" ~ frequency.medium, "now.highest", "The highest demand of the last " ~ frequency.medium ~ " " ~ units),
] %}
    {% call feature(class, name, description) %}{{ value | sql }} / {{ scale }}{% endcall %}
{% endfor %}
{% for back in range(1, frequency.lags) %}
    {% call feature(class, "demand_lag_" ~ back, "Demand " ~ back ~ " " ~ (units if back > 1 else frequency | string) ~ " before the latest") %}
        now.lag_{{ back }} / {{ scale }}
    {% endcall %}
{% endfor %}
    {% call feature(class, "demand_level", "The size of demand") %}ln(now.scale){% endcall %}
    {% call feature(class, "zeros_" ~ frequency.short, "The share of the last " ~ frequency.short ~ " " ~ units ~ " with no sale") %}now.zeros_short{% endcall %}
    {% call feature(class, "zeros_" ~ frequency.medium, "The share of the last " ~ frequency.medium ~ " " ~ units ~ " with no sale") %}now.zeros_medium{% endcall %}
    {% call feature(class, "zeros_slow", "The long-run share of " ~ units ~ " with no sale") %}now.zeros_slow{% endcall %}
    {% call feature(class, "since_sale", "The time since the last sale") %}ln(1 + now.age - now.age_at_sale){% endcall %}
    {# Capped, so that it marks a young item and not a date. #}
    {% call feature(class, "age", "How new the item is") %}ln(least(now.age, {{ frequency.medium }})){% endcall %}
