-- Gives each example its role. Selection and fitting see only 'train': rows up to the item's cut and the given period.
-- A test row's origin is the cut or later, or the model would have learnt from periods after that origin.
update examples
set role = case
    when t <= least(cut, {{ through }}) then 'train'
    when t - step >= cut then 'test'
    else 'unused'
end
from item_splits
where examples.item = item_splits.item
