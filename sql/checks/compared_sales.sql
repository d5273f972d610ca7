-- One row per item and period that is new since the previous run, or was recent then: its units now, and as that run saw them.
with recent as (
    select t, date from calendar where t <= 0 and date > {{ run.origin }} - {{ frequency.medium * frequency.days }}
),

stored as (
    select earlier_items.item, t, demand as before
    from warehouse.csrl_store.actuals
    inner join earlier_items on actuals.item = stored_item
    inner join recent using (date)
)

select
    item,
    t,
    date > {{ run.origin }} as is_new,
    sold as units,
    if(anomalies.kind is null, sold, anomalies.expected) as plausible,
    before
from item_sales
inner join recent using (t)
left join (select item, t, kind, expected from anomalies) as anomalies using (item, t)
left join stored using (item, t)
