-- One row per item and period from which the models learn something other than what the sales say.
with cases as (
    select item, t, 'freak' as kind, expected, excess from freaks
{% if inputs.verdicts %}
    union all by name
    select item, t, 'ignored' as kind from item_verdicts where verdict = 'ignore'
{% endif %}
    union all by name
    select item, t, 'cancelled' as kind from cancellations where change < 0
)

select
    item,
    t,
    date,
    kind,
    sold,
    excess,
    if(kind = 'cancelled', demand, sold) as actual,
    if(kind = 'cancelled', sold, expected) as expected,
    case kind
        when 'freak' then 'Too high to be plausible. Kept in actuals; the models learn from the expected value.'
        when 'ignored' then 'Marked as one to ignore. Kept in actuals; the models do not learn from it.'
        else 'A later negative row took back the difference, here and in actuals.'
    end as action
from cases
inner join {% include "stage/anomalies/_netted.sql" %} as netted using (item, t)
inner join (select t, date from calendar) using (t)
where sold is not null
qualify row_number() over (partition by item, t order by kind desc) = 1
