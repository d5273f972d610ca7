-- One row per kind of doubt about the stock: how many items it concerns, and the first five.
with doubts as (
    select
        label,
        unnest([
            if(on_hand is null, 'missing', null),
            if(on_hand < 0 and not {{ backorders }}, 'negative', null),
            if(on_hand is not null and untimed, 'untimed', null)
        ]) as kind
    from items
    inner join item_keys using (item)
    left join stock using (item)
    where state <> 'unlisted'
)

select kind, count(*) as items, array_to_string(min(label, 5), ', ') as examples
from doubts
where kind is not null
group by kind
order by kind
