-- One row per pooled model. A trial model sees nothing after the cut, so that it can be judged on what followed.
with jobs (model, copy, trial) as (
    values
{% for model, copy, trial in jobs %}
    ({{ model | text }}, {{ copy }}, {{ trial }}),
{% endfor %}
),

packed as (
    select list(example) as examples, count(*) as size, count(*) filter (where t <= {{ cut }}) as trial_size
    from pool_sample
),

fitted as materialized (
    select
        model,
        copy,
        trial,
        size,
        fit_pooled({
            'model': model,
            'seed': ({{ model.seed }}::bigint * 16 + copy) % 2147483647,
            'last_t': if(trial, {{ cut }}, 0),
            'examples': examples
        }) as result
    from jobs
    cross join packed
    where if(trial, trial_size, size) >= {{ fewest }}
)

select model, copy, trial, size, result.state from fitted
