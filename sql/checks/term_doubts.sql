-- One row per item and doubt about the terms on which it is ordered.
{% from "macros/ordering.sql" import every_day %}
with doubts as (
    select
        item,
        unnest([
            if(untimed, 'untimed', null),
            if(unknown_supplier, 'unknown_supplier', null),
            if(not {{ frequency.daily }} and order_days & delivery_days < {{ every_day }}, 'days_unused', null),
            if(shelf_life < next_arrival - arrival, 'short_life', null),
            if(list_contains(shut, start + 1), 'shut', null)
        ]) as kind
    from stock
    inner join schedule using (item)
    inner join (select item, shut from item_timings) using (item)
    inner join items using (item)
    where state <> 'unlisted' and orderable
)

select kind, label as example, 1 as count from doubts inner join item_keys using (item) where kind is not null
union all
select 'spoils', label, 1 from stock where spoils_on_the_way
