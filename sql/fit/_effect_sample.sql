with chosen as (
    select item, country, 0 as block
    from items
    where periods > 0 and country = (select mode(country order by country) from items where periods > 0)
    order by seed, item
    -- Enough items for a prior, within about 64 MB for each array of the sample.
    limit {{ [8_000_000 // (frequency.seasons * (12 + panel.known | length)), 400] | min }}
),
