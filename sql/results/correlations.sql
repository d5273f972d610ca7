-- One row: how alike the errors of neighbouring periods are, as judged by the totals of the held-out forecasts.
with outcomes as (
    select item, t - step as origin, step, scale, target * scale as actual, quantiles
    from trial_distributions
    semi join validation_items using (item)
    inner join (select item, t, step, target, scale from examples where role = 'validation' and not capped) using (item, t, step)
),

judged as materialized (
    select fit_correlation({
        'examples': list({'key': [item, origin, step], 'scale': scale, 'actual': actual, 'quantiles': quantiles})
    }) as result
    from outcomes
    having count(*) > 0
)

select coalesce((select result.correlation from judged), {{ default }}) as correlation
