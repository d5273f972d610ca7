-- One row per item and stretch in which its sales stopped at one of csrl's ceilings, if they do so too often for chance.
{% set around %}order by until range between {{ frequency.medium }} preceding and {{ frequency.medium }} following{% endset %}
with limits as (
    select
        -- Odds of about 1,000 to 1. An item on its own needs those times the number of items, as some are always lucky.
        7 as convincing,
        -- In a shop that follows csrl, 7 to 1. A slow item meets its ceiling so often by chance that it seldom gets there.
        2 as supporting
),

shop as (
    select way, until, sum(sum(evidence)) over (partition by way {{ around }}) as shop_evidence
    from ceilings
    group by way, until
),

own as (
    select *, sum(evidence) over (partition by item, way {{ around }}) as item_evidence
    from ceilings
    where evidence <> 0 or sold_out
)

select item, last_sale as since, until, way as sign
from own
inner join shop using (way, until)
cross join limits
where sold_out and item_evidence >= if(
    shop_evidence >= convincing, supporting, convincing + ln((select count(*) from item_spans))
)
