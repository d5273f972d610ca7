-- One row per item: its `horizon`, which is longer than the user's if its own order needs that.
-- It is asked about as far as `furthest`, for the sake of other items, but its own results end at its horizon.
with own as (
    select
        item,
        state = 'new' or untried as borrows,
        greatest({{ panel.horizon }}, {{ ("order_reach.periods" if ordering else "null") | sql }}) as horizon,
{% if overridden %}
        -- An override's units are shared out by the forecasts of all its items and periods.
        (select max(t) from override_cells where override_cells.item = items.item and units is not null) as overridden_until
{% else %}
        null::integer as overridden_until
{% endif %}
    from items
{% if ordering %}
    left join order_reach using (item)
{% endif %}
)

-- An item that has never sold borrows the forecasts of others.
select
    item,
    horizon,
    greatest(horizon, overridden_until, (select max(greatest(horizon, overridden_until)) from own where borrows)) as furthest
from own
