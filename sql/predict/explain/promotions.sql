-- One row per item and past period in which a planned column stands well on its selling side: above its mean if more
-- of it sells more, such as a display, and below if it sells less, such as a price.
with effects as (
    select
        item,
{% for known in panel.known %}
    {% set c = known.column | sql %}
        round(avg({{ c }}), 6) as {{ c }}_mean,
        max({{ c }}) - min({{ c }}) as {{ c }}_range,
        round(corr(demand, {{ c }}), 3) as {{ c }}_effect,
{% endfor %}
    from series
    where t <= 0 and not lent
    group by item
)

select item, t
from series
inner join effects using (item)
where t <= 0 and not lent and (
    false
{% for known in panel.known %}
    {% set c = known.column | sql %}
    or (
        isfinite({{ c }}_effect) and abs({{ c }}_effect) > 0.2
        and sign({{ c }}_effect) * ({{ c }} - {{ c }}_mean) > 0.3 * {{ c }}_range
    )
{% endfor %}
)
