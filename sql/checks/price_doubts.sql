-- One row per item whose revenue or margin cannot be worked out, though that of others can.
select if(is_at_odds, 'at_odds', 'unpriced') as kind, label as example, 1 as count
from item_prices
inner join items using (item)
inner join item_keys using (item)
where state not in ('unlisted', 'supplying', 'ended')
    and (is_at_odds or exists (from prices) and item not in (select item from prices))
