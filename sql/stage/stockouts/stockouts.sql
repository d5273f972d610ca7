-- One row per item and past period in which stock is taken to have limited the sales, although no flag says so.
-- What an earlier origin found stays, unless the sales have been restated. An item that is being sold off gains nothing new.
with stretches as (
    from sell_outs
{% if counted %}
    union all by name
    select item, t as since, t as until, 'count' as sign from shelf_counts where ran_out and t <= 0
    union all by name
    from empty_spells
{% endif %}
),

found as (
    select item, unnest(range(since, until + 1))::integer as t, sign, {{ timeline.origin }} as found_on, null::double as sold_then
    from stretches
    anti join (from raw_item_facts where last_date <= {{ timeline.last_day }}) using (item)
{% if counted %}
    anti join (from stock where not orderable) using (item)
{% endif %}
    union all
    select item, t, sign, found_on, sold
    from remembered_stockouts
    inner join calendar using (date)
    where frequency = {{ frequency.name | text }} and found_on < {{ timeline.origin }}
)

select item, t, date, sold, if(sold > 0, 'capped', 'unavailable') as kind, sign, found_on
from found
inner join {% include "stage/anomalies/_netted.sql" %} as netted using (item, t)
inner join (select t, date from calendar) using (t)
{% if inputs.verdicts %}
anti join (from item_verdicts where verdict = 'real') using (item, t)
{% endif %}
where sold = coalesce(sold_then, sold)
qualify row_number() over (partition by item, t order by found_on, sign) = 1
