-- Brings the stored actuals into line with this run's, touching only the rows that differ.
-- Periods before an item's first, and items that have left the input, stay: their live costs are still history.
create or replace temp view arrived_actuals as
select stored_items.stored_item as item, date, demand, capped, promoted, price, revenue, margin
from {{ located("actuals") }}
join temp.main.stored_items using (item);

delete from csrl_store.actuals
where date > {{ run.origin }}
    and item in (select item from csrl_store.item_keys where grain = {{ run.grain | text }});

delete from csrl_store.actuals
where rowid in (
    with spans as (select item, min(date) as first_date from arrived_actuals group by item)

    select stored.rowid
    from csrl_store.actuals as stored
    join spans on spans.item = stored.item and stored.date >= spans.first_date
    anti join arrived_actuals as arrived
        on arrived.item = stored.item
        and arrived.date = stored.date
{% for name in ("demand", "capped", "promoted", "price", "margin") %}
        and arrived.{{ name | sql }} is not distinct from stored.{{ name | sql }}
{% endfor %}
);

insert into csrl_store.actuals by name
from arrived_actuals anti join csrl_store.actuals using (item, date);
