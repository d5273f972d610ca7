-- One row per rival: what it and the method cost over the same items and periods, and the saving's 95% interval.
with totals as (
    select
        rival,
        method,
        count(distinct item) as items,
        count(distinct cutoff) as origins,
        count(*) as periods,
{% for column in ("overstock_cost", "shortage_cost", "rival_overstock_cost", "rival_shortage_cost", "saving") %}
        sum({{ column | sql }} order by {{ column | sql }}) as {{ column | sql }},
{% endfor %}
        avg(covered::integer) as covered,
        avg(rival_covered::integer) as rival_covered
    from pairs
    group by rival, method
)

select totals.*, saving - margin as saving_low, saving + margin as saving_high
from totals
inner join margins using (rival)
order by rival desc
