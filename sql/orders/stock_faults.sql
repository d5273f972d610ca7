-- One row per term of the stock that has impossible values, with the first five items concerned.
with faults as (
    select
        item,
        unnest([
            if(count(*) over (partition by item) > 1, 'rows', null),
            if(on_order < 0, 'on_order', null),
            if(lead_time % 1 <> 0 or lead_time not between 0 and {{ longest }}, 'lead_time', null),
            if(review % 1 <> 0 or review not between 1 and {{ longest }}, 'review', null),
            if(pack_size <= 0, 'pack_size', null),
            if(minimum < 0, 'minimum', null)
        ]) as term
    from stock
)

select term, array_to_string(min(distinct label, 5), ', ') as examples
from faults
inner join item_keys using (item)
where term is not null
group by term
order by term
