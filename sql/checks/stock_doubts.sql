-- One row per item, or open order, and doubt about it.
with shelves as (
    select
        item,
        count(*) as rows,
        count(on_hand) between 1 and count(*) - 1 as partly_counted,
        count(distinct stock_rows) < count(*) and max(on_hand) > 0 as twins,
        bool_or(on_hand > 0 and (life_left <= 0 or expires <= counts.counted_on)) as expired
    from stock_rows
    left join stock_counts as counts using (item)
    group by item
),

doubts as (
    select
        item,
        unnest([
            if(on_hand is null, 'missing', null),
            if(on_hand < 0 and not {{ config.stock.backorders }}, 'negative', null),
            if(rows > 1, if(twins, 'twins', 'added_up'), null),
            if(partly_counted, 'partly_counted', null),
            if(expired, 'expired', null),
            if(item in (select item from awaited_orders anti join item_delays using (item) where fate = 'overdue'), 'overdue', null),
            if(counts.first_t <= 0, 'counted_earlier', null)
        ]) as kind
    from items
    left join stock using (item)
    left join shelves using (item)
    left join stock_counts as counts using (item)
    anti join (from item_links where is_kit) using (item)
    where state <> 'unlisted'
)

select kind, label as example, 1 as count from doubts inner join item_keys using (item) where kind is not null
union all
select 'given_up', label, 1 from awaited_orders where fate = 'given up'
