-- One row per date on which the units seem to have changed: what was seen, and whether an earlier run was forced to accept it.
{% set grain = timeline.grain.frequency %}
{% set large = limits.max_factor %}
{# By default 4.5: between four, which a shop's Christmas reaches, and six, the smallest common case. #}
{% set notable = 0.45 * large %}
{# A group may be one product in every store, which a promotion lifts further than a shop. No real day lifts either fiftyfold. #}
{% set large_for_group, unreal = 2 * large, 5 * large %}
{% set least_certainty = 4 %}
{# A store sells this many items, or this share of all. Smaller groups do jump together, on real panels. #}
{% set store_items, store_share = 8, 0.1 %}
{# Three items, twice. #}
{% set least_sales = 6 %}
with own as (
    -- A group that only moves with the rest is judged with the rest.
    from shifted_stretches as part
    where feed = '' or (
        sales >= {{ least_sales }} and sales / slots >= least({{ store_items }}, {{ store_share }} * (select count(*) from sold_items))
        and not exists (
            from shifted_stretches as whole
            where whole.feed = '' and whole.side = part.side and whole.factor > part.factor / 2
                and whole.since <= part.until and whole.until >= part.since
        )
    )
),

judged as (
    select
        *,
        case
            when yearly or foreseen or not is_news or factor < {{ notable }} or certainty < {{ least_certainty }} then false
            -- Sales are back to normal, so it was real, unless it was too high or too long for that.
            when not lasts then side > 0 and factor >= {{ unreal }} or slots >= {{ grain.short }} and rescaled and factor >= {{ large }}
            -- One period cannot show that anything lasts, so it must be large, shop-wide and about to be learnt from.
            when slots = 1 then feed = '' and believed and sales > 1 and factor >= {{ large }} and (side > 0 or ordinary_slots = 1)
            when side > 0 then rescaled or factor >= if(feed = '', {{ large }}, {{ large_for_group }})
            else rescaled or ordinary_slots > 1
        end as suspect
    from own
),

described as (
    select
        judged.*,
        format('{} {}', if(since = until, 'on', 'from'), first.date) || if(since = until, '', ' to ' || last.date) as dates,
        exists (
            from warehouse.csrl_store.checks
            where run_id = {{ previous.run_id }} and finding = {{ finding | text }}
                and regexp_matches(examples, '(on|from) ' || first.date)
        ) as accepted
    from judged
    inner join slots as first on since = first.slot
    inner join slots as last on until = last.slot
)

select
    format(
        'most items{} sold about {:,.0f} times {} than usual {}',
        if(feed = '', '', ' of ' || feed), factor, if(side > 0, 'more', 'less'), dates
    ) as details,
    accepted
from described
where suspect or accepted and lasts
qualify row_number() over (partition by since order by sales desc, feed) = 1
order by since
