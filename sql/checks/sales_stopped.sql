-- One row if the sales end in zeros for every item, on days on which the business is not known to be closed.
{% set grain = timeline.grain.frequency %}
{# A long weekend is no fault. The surprise is that at which a silence counts as an outage. #}
{% set least_days, least_surprise = 3, 10 %}
with outlook as (
    select count(*) as items, sum(expected) filter (item is not null) as expected from earlier_items
),

previous_end as (
    select max(slot) as last_seen from slots where date <= {{ run.origin }}
)

select format(
    'nothing has sold since {}, where the previous run expected {:,.0f} units a {}.',
    (select max(date) from sales_dates where sales > 0), any_value(expected), {{ frequency | string | text }}
)
from silences
inner join slots using (slot)
cross join outlook
cross join previous_end
where kind = 'all' and until = 0 and rows > 0 and not closed and {{ config.guards.max_drop < 1 }} and items > 1 and expected >= 1
    -- Zeros that are too many to be an outage count only if they are news.
    and (
        exists (from item_outages where kind = 'all' and until = 0)
        or until - since >= {{ grain.outage }} and since > last_seen - {{ least_days }}
    )
having sum(surprise) >= {{ least_surprise }} and count(*) * {{ grain.days }} >= {{ least_days }}
