-- One row per date on which the units seem to have changed: what was seen, and whether an earlier run was forced to accept it.
with limits as (
    select
        {{ config.guards.max_factor }} as large,
        -- By default 4.5: between four, which a shop's Christmas reaches, and six, the smallest common case.
        0.45 * large as notable,
        -- A group may be one product in every store, which a promotion lifts further than a shop.
        2 * large as large_for_group,
        -- No real day lifts either that far.
        5 * large as impossible,
        -- In standard errors. It is high because every feed is tested every night.
        4 as least_z_score,
        -- A store sells eight items, or a tenth of all. Smaller groups do jump together, on real panels.
        least(8, 0.1 * (select count(*) from sold_items)) as least_store_items,
        -- Three items, twice.
        6 as least_store_sales
),

judged as (
    select
        part.*,
        feed = '' as is_business,
        sales >= least_store_sales and sales / slots >= least_store_items as is_store,
        exists (
            from shifted_stretches as whole
            where whole.feed = '' and whole.side = part.side and whole.factor > part.factor / 2
                and whole.since <= part.until and whole.until >= part.since
        ) as moves_with_business,
        factor >= notable and ln(factor) / standard_error >= least_z_score as is_significant,
        case
            when came_last_year or was_forecast or not is_new or not is_significant then false
            -- Sales are back to normal, so it was real, unless it was too high or too long for that.
            when not lasts then side > 0 and factor >= impossible
                or slots >= {{ timeline.grain.frequency.short }} and is_rescaled and factor >= large
            -- One period cannot show that anything lasts, so it must be large, shop-wide and about to be learnt from.
            when slots = 1 then is_business and is_known and sales > 1 and factor >= large and (side > 0 or ordinary_slots = 1)
            when side > 0 then is_rescaled or factor >= if(is_business, large, large_for_group)
            else is_rescaled or ordinary_slots > 1
        end as is_suspect
    from shifted_stretches as part
    cross join limits
),

described as (
    select
        judged.*,
        format('{} {}', if(since = until, 'on', 'from'), first.date) || if(since = until, '', ' to ' || last.date) as dates,
        exists (
            from warehouse.csrl_store.checks
            where run_id = {{ run.run_id }} and finding = {{ finding | text }}
                and regexp_matches(examples, '(on|from) ' || first.date)
        ) as accepted
    from judged
    inner join slots as first on since = first.slot
    inner join slots as last on until = last.slot
    where is_business or is_store and not moves_with_business
)

select
    format(
        'most items{} sold about {:,.0f} times {} than usual {}',
        if(is_business, '', ' of ' || feed), factor, if(side > 0, 'more', 'less'), dates
    ) as details,
    accepted
from described
where is_suspect or accepted and lasts
qualify row_number() over (partition by since order by sales desc, feed) = 1
order by since
