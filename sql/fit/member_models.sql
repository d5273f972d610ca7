-- One row per copy of a pooled member: what it learnt from the sample. One whose training failed has no state.
{% set fewest_examples = 10 %}
with copies (member, copy) as (
    values
{% for member, copy in copies %}
    ({{ member | text }}, {{ copy }}),
{% endfor %}
),

fitted as materialized (
    select
        member,
        copy,
        size,
        fit_member({'member': member, 'copy': copy, 'seed': ({{ settings.seed }}::bigint * 16 + copy) % 2147483647}) as result
    from copies
    cross join (select count(*) as size from pooled_sample)
    where size >= {{ fewest_examples }}
)

select member, copy, size, result.state from fitted
