-- One row per item whose revenue or margin cannot be worked out, though that of others can.
select
    case
        when is_at_odds then 'at_odds'
{% if panel.price %}
        when item in (select item from series where t between 1 and {{ panel.horizon }} and {{ panel.price }} <= 0) then 'free'
{% endif %}
        when item not in (select item from prices) then if(exists (from prices), 'unpriced', null)
        when unit_cost is null and exists (from prices where unit_margin is not null) then 'uncosted'
    end as kind,
    label as example,
    1 as count
from item_prices
inner join items using (item)
inner join item_keys using (item)
where state not in ('unlisted', 'supplying', 'ended') and kind is not null
