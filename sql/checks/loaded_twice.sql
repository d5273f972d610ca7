-- One row if every row of some new or changed date has a twin. Order lines can have twins by chance, but not all of them.
{% import "macros/staging.sql" as macros %}
{# Chance must explain it less than once in exp(8), or 3,000, times. #}
{% set least_surprise = 8 %}
{# A row is taken to have a twin this much more often than on other dates, so that a few rows never suffice. #}
{% set allowance = 0.05 %}
with copies as (
    select {{ macros.slot(timeline) }} as slot, count(*) as copies
    from raw_sales
    where demand > 0 and date between {{ run.origin }} - {{ frequency.medium * frequency.days }} and {{ timeline.last_day }}
        and exists (from item_counts where combined > 0)
    group by slot, item, demand
),

twins as (
    select slot, count(*) as kinds, count_if(copies = 1) as singles from copies group by slot
),

changed as (
    select t from compared_sales group by t having sum(units) is distinct from sum(before)
)

select format('every row of {} is there more than once.', array_to_string(min(date, 5), ', '))
from twins
inner join slots using (slot)
semi join changed using (t)
where singles = 0
having sum(kinds) * (select -ln(1 - sum(singles) / sum(kinds) + {{ allowance }}) from twins where singles > 0) >= {{ least_surprise }}
