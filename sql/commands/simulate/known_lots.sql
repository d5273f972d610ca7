-- One row per policy, item and lot, as the table lots would have it before this period. No one knows yet what will be late.
-- Each shelf also has a lot with any units that it owes, as negative.
{% import "macros/sums.sql" as sums %}
{% from "macros/ordering.sql" import never %}
with owing as (
    select policy, draws.item, {{ sums.exact("owed * units") }} as owed
    from backlog
    inner join (from draws where transfers = 0) as draws on backlog.item = seller
    group by policy, draws.item
),

dated as (
    select *, arrives < {{ period }} as on_hand, if(on_hand, arrives, greatest(promised, {{ period }})) as expected from held_lots
)

select
    item,
    policy,
    greatest(expected - {{ period }}, 0) as arrives,
    expires - dated.arrives + expected - {{ period }} as expires,
    units,
    not on_hand and dated.promised < {{ period }} as undated,
    on_hand,
    if(on_hand, null, dated.promised - {{ period }})::double as promised
from dated
union all
select item, policy, 0, if(owed > 0, 0, {{ never }}), -coalesce(owed, 0), false, true, null
from replayed_items
cross join policies
left join owing using (policy, item)
