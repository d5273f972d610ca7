-- One row if the units of periods that the previous run saw have shrunk or grown, in total and for most items.
{% set kept = 1 - config.guards.max_drop %}
{# Sales that were loaded twice come to a little under double, if any were returned or were freaks. #}
{% set nearly = 0.95 %}
select format('the units of periods that the previous run saw went from {:,.0f} to {:,.0f}.', sum(before), sum(units))
from compared_sales
where before is not null and units is not null
having sum(units) < {{ kept }} * sum(before) and median(units / before) filter (before > 0) < {{ kept }}
    or sum(plausible) * {{ kept }} > {{ nearly }} * sum(before) and median(units / before) filter (before > 0) * {{ kept }} > {{ nearly }}
