-- One row per item that needs a model of its own and has no stored one to keep.
select item, least(periods, {{ spans.training }}) as periods
from items
anti join kept_item_models using (item)
where {{ wanted }} and periods >= {{ min_history }} and state in ('selling', 'stopped')
