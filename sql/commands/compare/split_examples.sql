-- One row per example, with its split. Selection and fitting see only 'train': rows up to the item's cut and any ballot.
-- A test row's origin is the cut or later, or the model would have learnt from periods after that origin.
select examples.* replace (
    case when t <= least(cut, {{ ballot }}) then 'train' when t - step >= cut then 'test' else 'unused' end as split
)
from {{ unsplit }} as examples
inner join item_splits using (item)
