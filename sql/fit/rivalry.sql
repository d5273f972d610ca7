-- One row, or none: the keys or attributes that an item shares with its rivals, such as its store and its category.
-- For each candidate, demand is regressed on the item's own plan pressure and on the mean pressure of the others in
-- its group. The rivals are those of the most negative t statistic on the second, if that is beyond chance.
{% import "macros/sums.sql" as sums %}
{% import "macros/windows.sql" as w %}
with limits as (
    select
        -- Enough to judge all candidates by, however many items there are.
        3000000 as most_rows, 4 as fewest_periods,
        -- Residuals are winsorised here, so that one large order decides nothing.
        3 as largest_residual,
        -- Of a few dozen candidates, chance takes one this far in about one catalogue in a hundred.
        -3.5 as significant,
        -- If the others' plans hardly differ from the item's own, as with a holiday, their effects cannot be told apart.
        0.05 as least_independence
),

{% include "features/spillovers/_candidates.sql" %},

span as (
    select least(greatest(most_rows // (select count(*) from candidates), fewest_periods), {{ frequency.training }}) as periods from limits
),

-- Both are departures from the item's own mean in the periods around.
departures as materialized (
    from (
        select
            item,
            t,
            weight,
            least(demand / nullif(avg(demand) over {{ w.centred(frequency.medium) }}, 0)::float - 1, largest_residual) as y,
            pressure - (avg(pressure) over {{ w.centred(frequency.medium) }})::float as own
        from series
        inner join plan_pressures using (item, t)
        cross join limits
        where t between -(select periods from span) - {{ frequency.medium }} and 0 and demand is not null and not capped and not lent
        window history as (partition by item order by t)
    )
    where t > -(select periods from span) and y is not null
),

totals as (
    select rival_group, t, {{ sums.exact("weight") }} as all_weight, {{ sums.exact("weight * own") }} as all_pressure
    from departures
    inner join candidates using (item)
    group by rival_group, t
    having count(*) > 1
),

products as (
    select
        shared,
        count(*) as observations,
{% for one, other in (("y", "y"), ("y", "own"), ("y", "others"), ("own", "own"), ("own", "others"), ("others", "others")) %}
        {{ sums.exact(one ~ " * " ~ other) }} as {{ one | sql }}_{{ other | sql }},
{% endfor %}
    from (
        select shared, y, own, (all_pressure - weight * own) / (all_weight - weight) as others
        from departures
        inner join candidates using (item)
        inner join totals using (rival_group, t)
        where all_weight > weight * (1 + 1e-6) + 1e-6
    )
    group by shared
),

-- The same sums, with the item's own pressure partialled out.
partials as (
    select
        *,
        own_own + 1e-9 as own_variance,
        y_others - y_own * own_others / own_variance as covariance,
        others_others - own_others * own_others / own_variance as others_variance,
        y_y - y_own * y_own / own_variance as y_variance
    from products
)

select shared
from (select *, covariance / sqrt(greatest(others_variance * y_variance / observations, 1e-12)) as t_statistic from partials)
cross join limits
where t_statistic < significant and others_variance > least_independence * others_others
order by round(t_statistic, 6), len(shared), shared
limit 1
