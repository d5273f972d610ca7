-- One row per item, future day and part: its share of the day, and the distribution of its demand.
with days as (
    select item, t, map(list(part::integer), list(units)) as by_part from part_sales group by item, t
),

pasts as (
    select item, list({
        'key': [t], 'kind': kind, 'weight': weight, 'capped': capped,
        'units': [coalesce(by_part[part], 0) for part in range({{ config.forecast.part_starts | length }})]
    }) as past
    from days
    inner join part_days using (t)
    inner join item_sales using (item, t)
    anti join anomalies using (item, t)
    group by item
),

futures as (
    select item, list({'key': [step], 'kind': kind, 'lengths': lengths, 'quantiles': quantiles}) as future
    from forecasts
    inner join part_days using (date)
    where quantiles is not null
    group by item
),

split as materialized (
    select item, split_days({
        'past': coalesce(past, []), 'future': future, 'kinds': kinds, 'whole': whole,
        'sale_size': coalesce(sale_size, 1), 'in_steps': in_steps is true
    }) as result
    from futures
    inner join (select item, list({'key': [kind], 'shares': shares, 'since': since}) as kinds from group_profiles group by item) using (item)
    inner join (select item, whole from items) using (item)
    left join pasts using (item)
    left join sale_sizes using (item)
)

select item, unnest(result.parts, recursive := true) from split
