-- One row per kind of fault in the user's own quantities, with the first five examples.
with faults as (
    select
        if(min(quantity) < 0, 'negative', 'conflict') as kind,
        concat_ws(' on ', label, date) as example
    from incumbent_rows
    inner join item_keys using (item)
    group by label, date, made_on
    having min(quantity) < 0 or count(*) > 1
)

select kind, array_to_string(min(example, 5), ', ') as examples
from faults
group by kind
order by kind
