-- One row per item and future period: the quantiles of its demand by the models. It is zero when closed, before a launch and after an end.
{% import "macros/distribution.sql" as distribution %}
select
    item,
    calendar.t,
    coalesce(
        if(calendar.t >= first_t and (calendar.t <= last_t) is not false, {{ distribution.shortened("found.quantiles") }}, null),
        list_resize([]::double[], {{ levels | length }}, 0)
    ) as quantiles
from item_sources
inner join items using (item)
inner join item_horizons using (item)
inner join calendar on calendar.t between 1 and furthest
left join (from own_history_distributions union all from borrowed_distributions) as found using (item, t)
where source is not null
