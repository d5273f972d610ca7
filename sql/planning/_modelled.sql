{# The rows of model_distributions, under the usual mix of plans where those are not given. #}
{% if unplanned %}
(
    select item, t, coalesce(mixed.quantiles, at_regular.quantiles) as quantiles
    from model_distributions as at_regular
    left join mixed_distributions as mixed using (item, t)
)
{%- else -%}
model_distributions
{%- endif %}
