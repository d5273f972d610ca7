-- One row per copy of a pooled member. A trial copy does not see the held-out periods, so that it can be judged on them.
-- One whose training failed has no state.
with jobs (member, copy, trial, seed) as (
    values
{% for name in members | sort if member_named(name).COPIES %}
    {% set copies = member_named(name).COPIES %}
    {% for copy in range(copies) %}
    ({{ name | text }}, {{ copy }}, false, {{ copy }}),
    {% endfor %}
    ({{ name | text }}, 0, true, {{ copies }}),
{% endfor %}
),

sizes as (
    select count(*) as size, count(*) filter (where not held_out and {{ cut < 0 }}) as trial_size
    from pooled_sample
),

fitted as materialized (
    select
        member,
        copy,
        trial,
        size,
        fit_member({
            'member': member,
            'copy': copy,
            'seed': ({{ model.seed }}::bigint * 16 + seed) % 2147483647,
            'trial': trial
        }) as result
    from jobs
    cross join sizes
    where if(trial, trial_size, size) >= 10
)

select member, copy, trial, size, result.state from fitted
